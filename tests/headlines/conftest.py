import pytest

from bot.db.files import files_of
from bot.headlines import training
from bot.headlines.stylebook import starter_lines, stylebook
from models.headlines.ngram import HeadlineModel
from models.headlines.writer import Writer
from tests.stored import saved_model


def headline_model(home):
    with files_of(home).open(saved_model(home, "headline")) as file:
        return HeadlineModel.load(file)


@pytest.fixture(scope="session")
def book():
    return stylebook()


@pytest.fixture(scope="session")
def trained(fresh_home):
    """The model of the starter corpus."""
    return headline_model(fresh_home)


@pytest.fixture(scope="session")
def writer(trained, book):
    return Writer(trained, book)


@pytest.fixture
def short_starter(monkeypatch):
    """For a test that must train."""
    lines = starter_lines()[:50]
    monkeypatch.setattr(training, "starter_lines", lambda: lines)
