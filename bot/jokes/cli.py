"""`joke`, `likes`, `rate` and `predict`."""

import re
import sys
from operator import add
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import (
    DEFAULT_USER,
    Content,
    Count,
    Json,
    User,
    emit,
    profile,
    say,
    terminal,
    with_app,
)
from bot.errors import Refusal
from bot.ratings.scale import HIGHEST, LOWEST, signed
from bot.tiers import Place

if TYPE_CHECKING:
    from bot.app import App
    from bot.jokes.catalogue import Topic

commands = typer.Typer()


_FORMULA = re.compile(r"(?![-+]?\d+$)[-+=@]")  # what a spreadsheet would run
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


@commands.command()
def joke(
    user: User = DEFAULT_USER,
    count: Count = 1,
    about: Annotated[str, typer.Option(metavar="TEXT", help="Anything: cats, puns, rain.")] = "",
    category: Annotated[
        str, typer.Option("--category", "--taste", metavar="KIND", help="Exactly this kind.")
    ] = "",
    content: Content = "clean",
    as_json: Json = False,
) -> None:
    """Tell the best jokes that you have not seen."""
    from bot.jokes.service import NothingOnTopic
    from bot.jokes.wording import call

    async def tell(app: "App") -> None:
        jokes, member, place = app.jokes, profile(user), terminal(content)
        if about and category:
            raise Refusal("Give --about or --category, not both.")
        named = (await app.joke_topics.named(category, place)).topic if category else None
        topic = named or await find_topic(app, about, place)
        try:
            told = await jokes.tell(member, place, count, topic)
        except NothingOnTopic as nothing:
            if category:  # a wrong name is a mistake, where an empty search is an answer
                raise
            say(str(nothing))
            return
        news = {one.joke.id: one.news for one in told}
        explained = [await jokes.explain(member, id, place) for id in news]
        await jokes.record(member, list(news))
        # They were chosen for variety too. On a topic they are in order already.
        for one in explained if about else sorted(explained, key=lambda one: -one.predicted):
            id, text = one.joke.id, one.joke.text
            record = {"id": id, "text": text, "predicted": round(one.predicted, 3), "why": one.why}
            emit(as_json, record, f"{text}\n  [{id}] {one.why}\n")
            if news[id]:
                say(news[id])
        if len(told) < count:
            say(f"You have seen every {content} joke{' of that kind' if topic else ''}.")
            for favourite, score in (await jokes.favourites(member, place))[:5]:
                say(f"  You gave {call(favourite)} ({favourite.id}) {signed(score)}.")

    with_app(tell)


async def find_topic(app: "App", text: str, place: Place) -> "Topic | None":
    """The terminal can wait for the embedding model and a fresh index, as the bot cannot."""
    if not text.strip():
        return None
    await app.embedding.load()
    await app.fitted_topics.refresh()
    return (await app.joke_topics.search(text, place)).topic


@commands.command()
def likes(
    like: Annotated[str, typer.Option(metavar="KINDS", help="Such as: cats, puns.")] = "",
    never: Annotated[str, typer.Option(metavar="KINDS", help="What you never want.")] = "",
    clear: Annotated[str, typer.Option(metavar="KINDS", help="Take these back.")] = "",
    user: User = DEFAULT_USER,
    as_json: Json = False,
) -> None:
    """Say which jokes you like, and which you never want."""
    from bot.jokes.preferences import describe

    member, place = profile(user), terminal("adult")

    async def change(app: "App") -> dict[str, bool]:
        await app.preferences.state(member, place, like=like, never=never, clear=clear)
        return await app.preferences.of(member)

    said = with_app(change)
    record = {
        "likes": [kind for kind, liked in said.items() if liked],
        "never": [kind for kind, liked in said.items() if not liked],
    }
    emit(as_json, record, "\n".join(describe(said, place)))


# Without this setting a negative score would be read as an option.
@commands.command(context_settings={"ignore_unknown_options": True})
def rate(
    joke: Annotated[str, typer.Argument(help="An id, such as jester:50.")],
    score: Annotated[float, typer.Argument(help="From -10 to 10.")],
    user: User = DEFAULT_USER,
    as_json: Json = False,
) -> None:
    """Rate a joke."""

    joke = joke.strip().lower()
    with_app(lambda app: app.ratings.rate(profile(user), joke, score))
    emit(as_json, {"joke": joke, "rating": score}, f"Saved {signed(score)} for {joke}.")


@commands.command()
def predict(
    path: Annotated[
        Path, typer.Argument(metavar="FILE", help="CSV of user, joke, rating; - for stdin.")
    ],
    as_json: Json = False,
) -> None:
    """Print each user's predicted rating of every joke, as CSV. Nothing is stored."""
    from bot.importing.files import File

    file = File.receive("standard input", sys.stdin.buffer) if str(path) == "-" else File.read(path)
    jokes, predictions = with_app(lambda app: app.predictions.for_file(file))
    if as_json:
        for user, scores in predictions:
            for joke, score in zip(jokes, scores.tolist(), strict=True):
                emit(True, {"user": user, "joke": joke, "predicted": round(score, 3)}, "")
        return
    # There are a thousand rows for each user, so each cell is spelt once and then looked up.
    middles = [f",{_cell(joke)}," for joke in jokes]
    endings = [f"{n / 1000:.3f}\n" for n in range(LOWEST * 1000, HIGHEST * 1000 + 1)]
    typer.echo("user,joke,predicted")
    for user, scores in predictions:
        steps = ((scores - LOWEST) * 1000).round().astype(int).tolist()
        rows = map(add, middles, map(endings.__getitem__, steps))
        typer.echo(_cell(user).join(["", *rows]).encode(), nl=False)


def _cell(text: str) -> str:
    text = _CONTROL_CHARACTERS.sub(" ", text)
    text = f"'{text}" if _FORMULA.match(text.lstrip()) else text
    return '"{}"'.format(text.replace('"', '""')) if re.search('[",;]', text) else text
