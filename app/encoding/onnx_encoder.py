"""The CPU back end: ONNX Runtime, as one single-threaded stream a core over one copy of the weights."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from tokenizers import Tokenizer

from app.encoding.encoder import Vectors, Weights
from app.errors import SetupError


class OnnxEncoder:
    device = "cpu (onnxruntime)"
    # Larger batches are no faster on a CPU, and the arena never gives their memory back.
    batch_tokens = 512

    def __init__(self, weights: Weights, streams: int) -> None:
        self.streams = streams
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every batch shape
        options.log_severity_level = 4
        tokenizer, model = _fetch(weights, "tokenizer.json"), _fetch(weights, "onnx/model.onnx")
        try:
            self._tokenizer = Tokenizer.from_file(tokenizer)
            self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        except Exception as error:  # neither library has a base class for its errors
            folder = Path(tokenizer).parents[2]
            raise SetupError(
                "encoder_damaged", f"the cached encoder is damaged; delete {folder} and start again"
            ) from error
        # The published tokenizer.json cuts and pads everything to 128 tokens.
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()

    def encode(self, texts: Sequence[str], max_tokens: int) -> Vectors:
        rows = [self._tokens(text, max_tokens) for text in texts]
        ids = np.zeros((len(rows), max(map(len, rows))), dtype=np.int64)
        mask = np.zeros_like(ids)
        for index, row in enumerate(rows):
            ids[index, : len(row)] = row
            mask[index, : len(row)] = 1
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        hidden = self._session.run(None, inputs)[0]
        sums = (mask[:, None, :].astype(np.float32) @ hidden)[:, 0]
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True), dtype=np.float32)

    def _tokens(self, text: str, max_tokens: int) -> list[int]:
        # Cut here, because the tokenizer's own limit is shared between threads.
        ids: list[int] = self._tokenizer.encode(text).ids
        return ids if len(ids) <= max_tokens else ids[: max_tokens - 1] + ids[-1:]


def _fetch(weights: Weights, filename: str) -> str:
    cached = try_to_load_from_cache(weights.repository, filename, revision=weights.revision)
    if isinstance(cached, str):
        return cached
    try:
        return hf_hub_download(weights.repository, filename, revision=weights.revision)
    except Exception as error:  # the hub passes on whatever its HTTP client raises
        raise SetupError(
            "encoder_unavailable",
            f"the encoder {weights.repository} is not cached and could not be downloaded "
            f"({type(error).__name__}); start once with access to huggingface.co, "
            "or point HF_HOME at a writable copy of a cache that has it",
        ) from error
