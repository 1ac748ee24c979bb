"""Files made for the tests, and ways to see what an import left behind."""

import io
import zipfile

import numpy as np
import openpyxl

from bot.importing.files import File
from bot.importing.report import Imported, Request
from bot.jokes.catalogue import load_catalogue
from bot.jokes.reader import read_jokes
from bot.ratings.history import Histories
from bot.ratings.reader import read_ratings

LLAMA = "My llama refuses to answer the telephone, because he cannot stand the drama."
TAILOR = 'The tailor said "suit yourself", so now I am wearing the curtains.'
CAFE = "Why did José's café close?\nThe landlord had grounds."


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def matrix(raters, seed=0):
    """Rows in the layout of Jester's Dataset 1."""
    rng = np.random.default_rng(seed)
    scores = rng.uniform(-10, 10, (raters, 100)).round(2)
    scores[rng.random(scores.shape) < 0.7] = 99
    return [[int((row != 99).sum()), *row.tolist()] for row in scores]


def as_csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def save(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def counts(home):
    return {name: len(one.ratings.scores) for name, one in histories(home).items()}


def told(home, prefix):
    jokes = load_catalogue(home.database).values()
    return {joke.id: joke for joke in jokes if joke.text and joke.id.startswith(prefix)}


def file(content, name="sample.csv"):
    return File(name, content.encode() if isinstance(content, str) else content)


def entries(content, name="sample.csv", **options):
    return read_jokes(file(content, name), Request(**options), Imported(name, "jokes"))


def texts(content, name, **options):
    return [entry.text for entry in entries(content, name, **options)]


def ratings(content, **options):
    jokes = {"own:pun", *(f"jester:{n}" for n in range(1, 159))}
    return read_ratings(file(content), jokes, Request(**options), Imported("a.csv", "ratings"))


def histories(home):
    held = Histories(home)
    return {name: held.load(name) for name in held.names()}
