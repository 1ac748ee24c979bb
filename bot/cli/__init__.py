"""The command line. Each feature's `cli` module adds its `commands`.

Commands import their services when they run, so that `--help` and each command start quickly.
"""

import atexit
import gc
import importlib
import logging
import os
import sys

import typer

from bot.errors import diagnose
from bot.home import Home

_MODULES = (
    "backups.cli",
    "downloads.cli",
    "cli.doctor",
    "headlines.cli",
    "jokes.cli",
    "cli.play",
    "privacy.cli",
    "cli.run",
    "cli.setup",
    "specials.cli",
    "tastes.cli",
    "comics.cli",
)


def build() -> typer.Typer:
    cli = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)

    @cli.callback(invoke_without_command=True)
    def tightfive(context: typer.Context) -> None:
        """A Discord comedy bot that learns. Alone, runs the bot if it has a token, else `play`."""
        if context.invoked_subcommand is None:
            from bot.cli.run import start

            start()

    for module in _MODULES:
        cli.add_typer(importlib.import_module(f"bot.{module}").commands)
    return cli


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments[:1] == ["--json"]:  # it is each command's own option, but reads well in front
        arguments = [*arguments[1:], "--json"]
    logging.basicConfig(format="%(message)s")
    atexit.register(gc.freeze)  # or Python spends a tenth of a second on its last collections
    try:
        if "--help" not in arguments:
            _confine_libraries(Home.locate())
        status = build()(arguments, prog_name="tightfive", standalone_mode=False)
    except (KeyboardInterrupt, typer.Abort):
        status = 130
    except SystemExit as stop:  # also Typer's answer to a reader who has all they want
        status = 0 if isinstance(stop.__context__, BrokenPipeError) else stop.code
    except typer.TyperException as error:
        typer.echo(f"{error.format_message()} (see `tightfive --help`)", err=True)
        status = 2
    except Exception as error:
        if not (cause := diagnose(error)):
            raise
        typer.echo(cause, err=True)
        status = 1
    sys.exit(status)


def _confine_libraries(home: Home) -> None:
    """When imported, filelock probes the temporary folder, and joblib the shared memory."""
    os.environ.update(TMPDIR=str(home.root), JOBLIB_MULTIPROCESSING="0")
