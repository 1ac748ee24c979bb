"""`joke` and `rate`."""

from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.frame import (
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
from bot.scale import signed

if TYPE_CHECKING:
    from bot.app import App

commands = typer.Typer()


@commands.command()
def joke(
    user: User = DEFAULT_USER,
    count: Count = 1,
    category: Annotated[str | None, typer.Option(help="Only jokes of this kind.")] = None,
    taste: Annotated[str | None, typer.Option(help="Only jokes for this taste.")] = None,
    content: Content = "clean",
    as_json: Json = False,
) -> None:
    """Tell the best jokes that you have not seen."""
    from bot.services.joke import Jokes, call

    async def tell(app: "App") -> None:
        jokes, member, place = app.service(Jokes), profile(user), terminal(content)
        among = None
        if taste:
            from bot.services.taste import Tastes
            from bot.services.taste_refit import TasteRefit

            await app.service(TasteRefit).refresh()
            among = await app.service(Tastes).jokes_of(taste, place)
        told = await jokes.tell(member, place, count, category=category, among=among)
        await jokes.record(member, [one.joke.id for one in told])
        for one in sorted(told, key=lambda one: -one.predicted):  # chosen for variety too
            id, text = one.joke.id, one.joke.text
            record = {"id": id, "text": text, "predicted": round(one.predicted, 3), "why": one.why}
            emit(as_json, record, f"{text}\n  [{id}] {one.why}\n")
        if len(told) < count:
            say(
                f"You have seen every {content} joke{' of that kind' if category or taste else ''}."
            )
            for favourite, score in (await jokes.favourites(member, place))[:5]:
                say(f"  You gave {call(favourite)} ({favourite.id}) {signed(score)}.")

    with_app(tell)


# Without this setting a negative score would be read as an option.
@commands.command(context_settings={"ignore_unknown_options": True})
def rate(
    joke: Annotated[str, typer.Argument(help="An id, such as jester:50.")],
    score: Annotated[float, typer.Argument(help="From -10 to 10.")],
    user: User = DEFAULT_USER,
    as_json: Json = False,
) -> None:
    """Rate a joke."""
    from bot.services.rating import Ratings

    joke = joke.strip().lower()
    with_app(lambda app: app.service(Ratings).rate(profile(user), joke, score))
    emit(as_json, {"joke": joke, "rating": score}, f"Saved {signed(score)} for {joke}.")
