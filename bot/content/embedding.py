"""Where the embedding model comes from: an operator's folder, the hub's cache, or the hub."""

from functools import cache
from pathlib import Path

from bot.errors import Refusal
from models.search.embedder import MiniLM

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
FILES = ("onnx/model_quantized.onnx", "tokenizer.json")


def load_embedder(folder: Path | None = None, *, download: bool = True) -> MiniLM:
    """The model in `folder`, laid out as on the hub; with no folder, the hub's. This blocks."""
    folder = folder or cached_folder() or (fetch() if download else None)
    if folder is None:
        raise Refusal(f"The embedding model {REPOSITORY} is not here, and downloads are off.")
    return _read(folder.expanduser())


def cached_folder() -> Path | None:
    # The hub's own look-up imports its HTTP client, which would slow every terminal search.
    from huggingface_hub.constants import HF_HUB_CACHE

    snapshots = Path(HF_HUB_CACHE).glob(f"models--{REPOSITORY.replace('/', '--')}/snapshots/*")
    return next((one for one in snapshots if all((one / name).is_file() for name in FILES)), None)


def fetch() -> Path:
    from huggingface_hub import hf_hub_download

    try:
        paths = [Path(hf_hub_download(REPOSITORY, name)) for name in FILES]
    except Exception as error:  # The hub raises its own errors and its HTTP client's.
        raise Refusal(
            f"The embedding model {REPOSITORY} could not be fetched ({type(error).__name__})."
        ) from None
    return paths[-1].parent


@cache
def _read(folder: Path) -> MiniLM:
    try:
        return MiniLM(*(folder / name for name in FILES))
    except Exception as error:  # onnxruntime's errors share no narrower base class.
        raise Refusal(
            f"The embedding model in {folder} cannot be read. "
            f"It needs whole copies of {' and '.join(FILES)} from {REPOSITORY}."
        ) from error
