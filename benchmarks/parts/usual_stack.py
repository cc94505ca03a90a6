"""The peer that most teams would write: sentence-transformers behind FastAPI."""

import os

from fastapi import FastAPI
from pydantic import BaseModel
from sentence_transformers import SentenceTransformer


class Pair(BaseModel):
    input: tuple[str, str]


def create_app() -> FastAPI:
    app, model = FastAPI(), SentenceTransformer(os.environ["PEER_ENCODER"])

    @app.get("/health")
    def health() -> str:
        return "ok"

    @app.post("/similarity")
    def similarity(pair: Pair) -> float:
        a, b = model.encode(list(pair.input), normalize_embeddings=True, show_progress_bar=False)
        return float(a @ b)

    return app
