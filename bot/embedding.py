"""The one embedding model that every search shares.

A search reads `embedder` and ranks without it while that is None. The terminal awaits `load`
first; the bot runs it in the background, so that no reply waits for it.
"""

import asyncio
import hashlib
import logging
import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from bot.app import App
from bot.errors import Refusal
from bot.workers import run_in_child
from models.search.embedder import Embedder, MiniLM

log = logging.getLogger(__name__)

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
# The bundled vectors were made with these files, and compare with no other model's.
FILES = {
    "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
FETCH_SECONDS = 900  # for 24 MB
NO_RUNTIME = (
    "onnxruntime is not installed, so searches go by words alone and not by meaning. If it has no"
    " build for this Python, install Tight Five with Python 3.13."
)
_REMEDY = (
    "Searches go by words alone until it is there. Allow the download, or set `embedding_folder`"
    " in config.toml to a copy."
)

# The hub's client reads these when it is imported. Left alone it would report on the programs
# around it, send a saved token, and download through Xet, which has its own hosts and logs.
for _switch in "TELEMETRY", "IMPLICIT_TOKEN", "XET":
    os.environ.setdefault(f"HF_HUB_DISABLE_{_switch}", "1")


class Embedding:
    def __init__(self, app: App) -> None:
        self._app = app
        self._loading = asyncio.Lock()
        self.embedder: Embedder | None = None
        self.problem: str | None = None

    async def load(self) -> Embedder | None:
        """Read the model, fetching it if need be. The operator hears of a failure once."""
        async with self._loading:
            try:
                self.embedder = self.embedder or await self._obtain()
                self.problem = None
            except Refusal as refusal:
                if self.problem is None:
                    log.warning("%s %s", refusal, _REMEDY if has_runtime() else "")
                self.problem = str(refusal)
        return self.embedder

    async def _obtain(self) -> Embedder:
        config = self._app.config
        try:
            return await asyncio.to_thread(load_embedder, config.embedding_folder, download=False)
        except Refusal:
            if config.embedding_folder or not config.download or not has_runtime():
                raise
        # Not `run_in_worker`, where a slow hub would hold up every other job.
        try:
            folder = await run_in_child(fetch, seconds=FETCH_SECONDS)
        except ChildProcessError as error:
            raise Refusal(f"The embedding model {REPOSITORY} did not arrive: {error}.") from None
        return await asyncio.to_thread(_read, folder)


def has_runtime() -> bool:
    return find_spec("onnxruntime") is not None


def load_embedder(folder: Path | None = None, *, download: bool = True) -> MiniLM:
    """The model in `folder`, laid out as on the hub; with no folder, the hub's. This blocks."""
    if not has_runtime():
        raise Refusal(NO_RUNTIME)
    folder = folder or cached_folder() or (fetch() if download else None)
    if folder is None:
        raise Refusal(f"The embedding model {REPOSITORY} is not here, and downloads are off.")
    return _read(folder.expanduser())


def cached_folder() -> Path | None:
    """By the cache's documented layout, since the hub's own look-up is slow to import."""
    from huggingface_hub.constants import HF_HUB_CACHE

    folder = Path(HF_HUB_CACHE, f"models--{REPOSITORY.replace('/', '--')}", "snapshots", REVISION)
    return folder if all((folder / name).is_file() for name in FILES) else None


def fetch() -> Path:
    """Into the hub's cache, where a damaged file is replaced."""
    from huggingface_hub import hf_hub_download

    try:
        for name, sha256 in FILES.items():
            path = Path(hf_hub_download(REPOSITORY, name, revision=REVISION))
            if not _matches(path, sha256):
                path.unlink()  # or the link would keep pointing at the damaged copy
                hf_hub_download(REPOSITORY, name, revision=REVISION, force_download=True)
    except Exception as error:  # The hub raises its own errors and its HTTP client's.
        raise Refusal(
            f"The embedding model {REPOSITORY} could not be fetched ({type(error).__name__})."
        ) from None
    return path.parent


@cache
def _read(folder: Path) -> MiniLM:
    if wrong := [name for name, sha256 in FILES.items() if not _matches(folder / name, sha256)]:
        raise Refusal(
            f"The embedding model in {folder} cannot be used. It needs a whole copy of"
            f" {' and '.join(wrong)} from {REPOSITORY} at revision {REVISION[:7]}."
        )
    try:
        return MiniLM(*(folder / name for name in FILES))
    except Exception as error:  # onnxruntime's errors share no narrower base class.
        raise Refusal(f"onnxruntime could not run the embedding model ({error}).") from error


def _matches(path: Path, sha256: str) -> bool:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == sha256
    except OSError:
        return False
