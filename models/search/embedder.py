"""Sentence vectors from all-MiniLM-L6-v2: the mean of a text's token vectors, at unit length."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np

DIMENSIONS = 384
MAX_TOKENS = 256
RECENT = 256  # texts


class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """One unit row of `DIMENSIONS` floats for each text."""


class MiniLM:
    """The quantised ONNX model on one thread. It may be called from several threads at once."""

    def __init__(self, model: Path, tokenizer: Path) -> None:
        # Or the runtime, once imported, reports to Microsoft and saves a device id.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        # Imported here so that commands which embed nothing do not pay for the runtime.
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        editable = Tokenizer.from_file(str(tokenizer))
        editable.padding = None
        editable.truncation = Truncation(max_length=MAX_TOKENS)
        self._tokenizer = editable.compile()

        onnxruntime.disable_telemetry_events()  # Windows does not read the variable
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # it would keep what the longest text ever needed
        self._session = onnxruntime.InferenceSession(
            str(model), options, providers=["CPUExecutionProvider"]
        )
        # One request often needs a text twice: to search by it, and to classify or screen it.
        self._recent = lru_cache(maxsize=RECENT)(self._mean_token)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        # No batches: the model quantises activations over a whole batch, which would make a
        # text's vector depend on its neighbours.
        vectors = np.array([self._recent(text) for text in texts], dtype=np.float32)
        return unit(vectors.reshape(len(texts), DIMENSIONS))

    def _mean_token(self, text: str) -> np.ndarray:
        # A lone surrogate, which a terminal can hand over, is not text to the tokenizer.
        ids = np.array([self._tokenizer.encode(text.encode(errors="ignore").decode()).ids])
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        return self._session.run(None, inputs)[0][0].mean(axis=0)


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each row at length one; a row of zeros stays so."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
