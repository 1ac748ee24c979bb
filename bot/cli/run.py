"""`run`, and the bare command."""

from typing import Annotated

import typer

from bot.cli.common import say
from bot.errors import Refusal
from bot.shards import ALL, MOST, Shards

commands = typer.Typer()

NO_TOKEN = "There is no Discord token yet. Run `tightfive setup` to get one, or set DISCORD_TOKEN."


@commands.command()
def run(
    shards: Annotated[
        str | None, typer.Option(metavar="RANGE", help="This process's shards, such as 0-3.")
    ] = None,
    shard_count: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=MOST, help="Those of all processes.")
    ] = None,
) -> None:
    """Run the Discord bot."""
    import asyncio

    from bot.config import load_token
    from bot.home import Home

    if shards and not shard_count:
        raise Refusal("--shards needs --shard-count, which is the same for every process.")
    ours = Shards.read(shards or f"0-{shard_count - 1}", shard_count) if shard_count else ALL
    home = Home.locate()
    if not (token := load_token(home)):
        raise Refusal(NO_TOKEN)
    from bot.serve import serve

    asyncio.run(serve(home, token, ours))


def start() -> None:
    from bot.cli.play import play
    from bot.config import load_token
    from bot.home import Home

    if load_token(Home.locate()):
        run()
    else:
        say(f"{NO_TOKEN}\nMeanwhile, here is the show in your terminal.\n")
        play()
