"""The peer that most teams would write: sentence-transformers behind FastAPI."""

from fastapi import FastAPI
from pydantic import BaseModel
from sentence_transformers import SentenceTransformer

from app.encoding.encoder import DEFAULT_ENCODER


class Pair(BaseModel):
    input: tuple[str, str]


def create_app() -> FastAPI:
    app, model = FastAPI(), SentenceTransformer(DEFAULT_ENCODER.name)

    @app.get("/health")
    def health() -> str:
        return "ok"

    @app.post("/similarity")
    def similarity(pair: Pair) -> float:
        a, b = model.encode(list(pair.input), normalize_embeddings=True, show_progress_bar=False)
        return float(a @ b)

    return app
