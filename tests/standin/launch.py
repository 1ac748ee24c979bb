"""The real command line, with discord.py pointed at a stand-in.

python -m tests.standin.launch PORT [--hasty] [--tls] ARGUMENTS...

If STANDIN_AHEAD names a file, the bot's clock runs ahead by that file's modification time.
STANDIN_CONSTANTS replaces constants, to shorten waits: {"cogs.servers.daily:CHECK_SECONDS": 1}.
"""

import importlib
import json
import os
import sys
import time
from functools import partialmethod
from pathlib import Path


def point_at(port, *, hasty=False, tls=False):
    """`hasty` cuts discord.py's fixed waits: 5 s before a further login, 2 s before "ready"."""
    import discord
    import yarl

    address = f"{'s' * tls}://127.0.0.1:{port}"
    discord.http.Route.BASE = f"http{address}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws{address}/gateway")
    if hasty:
        from bot import client

        async def at_once(*_, **__):
            pass

        client.LOGIN_SECONDS = 0.2
        discord.Client.before_identify_hook = at_once
        discord.Client.__init__ = partialmethod(discord.Client.__init__, guild_ready_timeout=0.05)


def run_ahead(file):
    from bot.app import App

    App.__init__ = partialmethod(App.__init__, clock=lambda: time.time() + file.stat().st_mtime)


def replace_constants(values):
    for path, value in values.items():
        module, name = path.split(":")
        constants = vars(importlib.import_module(module))
        assert name in constants, path
        constants[name] = value


if __name__ == "__main__":  # the bot's child processes import this module too
    from bot.cli import main

    port, *arguments = sys.argv[1:]
    point_at(int(port), hasty="--hasty" in arguments, tls="--tls" in arguments)
    if file := os.environ.get("STANDIN_AHEAD"):
        run_ahead(Path(file))
    replace_constants(json.loads(os.environ.get("STANDIN_CONSTANTS", "{}")))
    main([argument for argument in arguments if argument not in ("--hasty", "--tls")])
