import shutil
import sys

import pytest

from bot.embedding import Embedding, cached_folder
from tests.downloads.publisher import hub_files, publishing

pytestmark = pytest.mark.once


def configured(app, **values):
    app.config = app.config.model_copy(update=values)
    return Embedding(app)


async def test_a_folder_is_read_without_the_hub(app, embedder, tmp_path):
    (tmp_path / "model").symlink_to(cached_folder())
    loaded = await configured(app, embedding_folder=tmp_path / "model").load()
    assert loaded.embed(["hello"]) == pytest.approx(embedder.embed(["hello"]))


async def test_a_damaged_folder_is_named_once(app, tmp_path, caplog):
    (tmp_path / "tokenizer.json").write_text("{")
    service = configured(app, embedding_folder=tmp_path)
    assert [await service.load(), await service.load()] == [None, None]
    (warning,) = caplog.messages
    assert str(tmp_path) in warning


async def test_nothing_is_fetched_when_downloads_are_off(app, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(app.home.root))
    service = configured(app, download=False)
    assert await service.load() is None
    assert "downloads are off" in service.problem


async def test_another_model_is_refused(app, embedder, tmp_path):
    folder = shutil.copytree(cached_folder(), tmp_path / "model")
    with (folder / "tokenizer.json").open("a") as file:
        file.write(" ")
    service = configured(app, embedding_folder=folder)
    assert await service.load() is None
    assert "whole copy of tokenizer.json" in service.problem


@pytest.fixture
def hub(embedder, tmp_path, monkeypatch):
    """An empty cache, and a hub that has the model."""
    with publishing(hub_files()) as server:
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
        variables = {"HOME": tmp_path, "HUB_CACHE": tmp_path / "hub", "ENDPOINT": server.url}
        for name, value in (variables | {"TOKEN": "private", "HUB_OFFLINE": 0}).items():
            monkeypatch.setenv(f"HF_{name}", str(value))
        yield server


async def test_a_failed_download_is_tried_again_and_tells_the_hub_nothing(app, hub):
    files, hub.files = hub.files, {}
    service = configured(app, download=True)
    assert await service.load() is None
    hub.files = files
    assert await service.load()
    assert service.problem is None
    assert {path[1:] for path in hub.asked} == files.keys()
    assert not any("Authorization" in headers for headers in hub.headers)


async def test_a_damaged_copy_in_the_cache_is_replaced(app, hub):
    files, hub.files = hub.files, dict.fromkeys(hub.files, b"damaged")
    service = configured(app, download=True)
    assert await service.load() is None
    hub.files = files
    assert await service.load()


def test_without_onnxruntime_searches_work_and_doctor_says_what_is_lost(tightfive, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert tightfive("xkcd", "bobby tables", "--json").records[0]["results"][0]["num"] == 327
    assert tightfive("special", "airports", "--json").records[0]["results"]
    ran = tightfive("doctor")
    assert ran.status == 0 and "onnxruntime is not installed, so searches go by words" in ran.out
