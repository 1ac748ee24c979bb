"""Writes docs/commands.md from the commands themselves: `make reference`."""

import asyncio
import tempfile
from pathlib import Path

import typer
from discord import app_commands

from bot.cli import build
from bot.home import Home
from tests.club import open_club
from tests.conftest import configure

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
OPENING = """\
# Commands

Generated from the code by `make reference`. Options in brackets may be left out.

## Discord

| Command | Does | Options |
|---|---|---|
"""
TERMINAL = """
## Terminal

`tightfive` alone runs the bot if it has a token, and otherwise starts `play`. `--json` prints one
JSON object a line on standard output, and all else goes to standard error. A search text of `-`
reads one query a line from standard input. `--content` is `clean`, `edgy` or `adult`, and
defaults to `clean`. `--user` names a local profile. A failure is one line and a non-zero exit.

| Command | Does |
|---|---|
"""


def discord_rows(tree):
    for command in sorted(tree.walk_commands(), key=lambda command: command.qualified_name):
        if isinstance(command, app_commands.Command):
            options = "<br>".join(
                f"`{option.display_name if option.required else f'[{option.display_name}]'}`"
                f" {option.description}"
                for option in command.parameters
            )
            yield f"| `/{command.qualified_name}` | {command.description} | {options} |\n"
    for menu in tree.get_commands():
        if isinstance(menu, app_commands.ContextMenu):
            yield f"| Apps → {menu.name} | On a message's right-click menu | |\n"


def terminal_rows(group, path=()):
    for name, command in sorted(group.commands.items()):
        if hasattr(command, "commands"):
            yield from terminal_rows(command, (*path, name))
        else:
            usage = " ".join([*path, name, *map(spelt, command.params)])
            yield f"| `{usage}` | {' '.join(command.help.split())} |\n"


def spelt(parameter):
    is_option = parameter.param_type_name == "option"
    name = parameter.opts[0] if is_option else parameter.name.upper()
    return name if parameter.required else f"[{name}]"


def reference(bot):
    terminal = terminal_rows(typer.main.get_command(build()))
    return "".join([OPENING, *discord_rows(bot.tree), TERMINAL, *terminal])


async def write():
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        configure(home)
        async with open_club(home) as club:
            PAGE.write_text(reference(club.bot), encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(write())
