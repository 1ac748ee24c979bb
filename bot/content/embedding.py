"""Where the embedding model comes from: an operator's folder, the hub's cache, or the hub."""

from pathlib import Path

from bot.errors import Refusal
from models.search.embedder import MiniLM

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
FILES = ("onnx/model_quantized.onnx", "tokenizer.json")


def load_embedder(folder: Path | None = None, *, download: bool = True) -> MiniLM:
    """The model in `folder`, laid out as on the hub; with no folder, the hub's. This blocks."""
    model, tokenizer = (folder / name if folder else _from_hub(name, download) for name in FILES)
    try:
        return MiniLM(model, tokenizer)
    except Exception as error:  # onnxruntime's errors share no narrower base class.
        raise Refusal(
            f"The embedding model in {tokenizer.parent} cannot be read. "
            f"It needs whole copies of {' and '.join(FILES)} from {REPOSITORY}."
        ) from error


def _from_hub(name: str, download: bool) -> Path:
    import huggingface_hub

    if isinstance(cached := huggingface_hub.try_to_load_from_cache(REPOSITORY, name), str):
        return Path(cached)
    if not download:
        raise Refusal(f"The embedding model {REPOSITORY} is not here, and downloads are off.")
    try:
        return Path(huggingface_hub.hf_hub_download(REPOSITORY, name))
    except Exception as error:  # The hub raises its own errors and its HTTP client's.
        raise Refusal(
            f"The embedding model {REPOSITORY} could not be fetched ({type(error).__name__})."
        ) from error
