"""From pages to a search index, for the bundle and for comics published since."""

import re
from collections.abc import Sequence

import numpy as np

from bot.content.xkcd import labels
from bot.content.xkcd.classifiers import bundled_classifiers
from bot.content.xkcd.shelf import Entry, Shelf, bundled_shelf
from models.search.embedder import DIMENSIONS, Embedder
from models.search.index import Document, SearchIndex
from models.search.terms import passages
from models.xkcd.atlas import settle
from models.xkcd.comic import Page
from models.xkcd.finder import WEIGHTS
from models.xkcd.quotes import Quotes

# In words. An explanation begins with the point of the comic and goes on to tables and trivia.
_TRANSCRIPT_EMBEDDED, _EXPLANATION_EMBEDDED, _EXPLANATION_COUNTED = 240, 360, 1200
_DIALOGUE_QUOTED = 300

_SPEAKER_OR_SCENE = re.compile(r"\[[^\]]*\]|^[^\n:\[\]]{1,30}:", re.MULTILINE)
_SPEAKER_OR_BRACKET = re.compile(r"^[^\n:\[\]]{1,30}:|\[Caption[^\]]*\]|[\[\]]", re.MULTILINE)


def document(page: Page, embedder: Embedder | None) -> Document:
    title, aliases = page.comic.title, labels.aliases(page.comic.num)
    fields = {
        "title": title,
        "nicknames": "\n".join(aliases),
        "alt": page.alt,
        "transcript": page.transcript,
        "explanation": _opening(page.explanation, _EXPLANATION_COUNTED),
    }
    pieces = [
        page.alt,
        *passages(_opening(_SPEAKER_OR_BRACKET.sub(" ", page.transcript), _TRANSCRIPT_EMBEDDED)),
        *passages(_opening(page.explanation, _EXPLANATION_EMBEDDED)),
    ]
    texts = [f"{title}. {piece}" for piece in pieces] + aliases
    return Document(fields, embedder.embed(texts) if embedder else np.empty((0, DIMENSIONS)))


def search_index(documents: Sequence[Document]) -> SearchIndex:
    return SearchIndex.build(documents, list(WEIGHTS.fields))


def quotes(pages: Sequence[Page]) -> Quotes:
    def said(page: Page) -> str:
        return _opening(_SPEAKER_OR_SCENE.sub(" ", page.transcript), _DIALOGUE_QUOTED)

    return Quotes.build([f"{page.comic.title} {page.alt} {said(page)}" for page in pages])


def shelve(pages: Sequence[Page], documents: Sequence[Document]) -> Shelf:
    """New comics, each with a tier, topics and a place on the bundled map. This imports nltk."""
    known, classifiers, index = bundled_shelf(), bundled_classifiers(), search_index(documents)
    regions = np.array([entry.region for entry in known.entries])
    points = np.array([entry.point for entry in known.entries])
    vectors = index.vectors.centres
    scores = classifiers.topics.scores(classifiers.vocabulary.weigh_pages(pages), vectors)
    topics = map(classifiers.topics.name, scores)
    entries = []
    for row, (page, vector, about) in enumerate(zip(pages, vectors, topics, strict=True)):
        likeness = known.index.search(page.own_words, vector if vector.any() else None, WEIGHTS)
        region, point = settle(likeness.scores, points, regions)
        tier = classifiers.screen(page, index.vectors.of(row))
        entries.append(Entry(page.comic, tuple(about), region, point, screened=tier))
    return Shelf(entries, index, quotes(pages))


def _opening(text: str, words: int) -> str:
    return " ".join(text.split()[:words])
