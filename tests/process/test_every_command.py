"""Whatever the bot registers is used, and every control that comes of it."""

import re
import sqlite3
from collections import defaultdict
from contextlib import closing
from itertools import count
from time import perf_counter

from bot.app import open_app
from tests.conftest import configure
from tests.process.stage import ANN, SORRY
from tests.ratings.crowd import react_all
from tests.standin.menu import commands_in, kind_of, operate, usable
from tests.standin.process import until

TYPED = "zebrafish @everyone <@1> **dogs** at the airport"
MODAL = 9
LEAD_TO_SETTINGS = ("help", "review")  # so their walks may turn other commands off
FEW = 12  # a select with no more options than this has each of them chosen
EACH_KIND = 20  # uses at most, since a control may lead to more of itself for ever


async def answered(stage, interaction):
    """The write lock is held until the first answer, or for 4 s, so none may write before that."""
    with closing(sqlite3.connect(stage.home.sqlite, timeout=60)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        await until(lambda: interaction.callback or perf_counter() > interaction.sent + 4, 0.002)
    assert interaction.callback, "the deadline was missed"
    await interaction


async def walk(stage, interaction, used):
    """Follows an answer's controls. `used` holds, by kind, those that have had their turn."""
    waiting, discord = [], stage.discord
    while True:
        await answered(stage, interaction)
        if interaction.callback["type"] == MODAL:
            interaction = discord.submit(interaction, TYPED)
            continue
        for reply in interaction.replies:
            assert SORRY not in reply.text
            for control in usable(reply):
                turns, options = used[kind_of(control)], len(control.get("options", ()))
                name = re.sub(r"\d", "", control.get("label") or control.get("placeholder") or "")
                for choice in range(options if 0 < options <= FEW else 1):
                    if (name, choice) not in turns and len(turns) < EACH_KIND:
                        turns.add((name, choice))
                        waiting.append((reply, dict(reply.body), control, choice))
        if not waiting:
            return
        message, message.body, control, choice = waiting.pop(0)  # as it was when it offered this
        interaction = operate(discord, interaction.user, message, control, choice)


async def test_every_command_and_control_answers_within_the_rules_and_behind_a_lock(stage):
    configure(stage.home, log_level="debug")
    bot, discord = await stage.start(), stage.discord
    commands, members, used = commands_in(stage.rest.commands), count(ANN), defaultdict(set)
    commands.sort(key=lambda one: one.restricted or one.name in LEAD_TO_SETTINGS)
    joke = await stage.posted()
    for command in commands:
        member = next(members)  # a new one each time, since a walk may opt out
        discord.managers.add(member)
        async with open_app(stage.home) as app:
            ratings = ((member, f"starter:{n}", n - 5) for n in range(1, 16))
            await react_all(app, stage.general.guild.id, ratings)
        for optional in {False, not all(option.get("required") for option in command.options)}:
            asked = command.send(discord, member, joke, TYPED, optional=optional)
            await walk(stage, asked, used)
        for name in (option["name"] for option in command.options if option.get("autocomplete")):
            for typed in "", TYPED:
                values = {"focused": name, name: typed}
                await (asked := discord.command(member, joke.channel, command.name, **values))
                assert "choices" in asked.callback["data"]

    assert {
        "joke:rate",
        "joke:face",
        "joke:share",
        "joke:another",
        "privacy:delete",
        "taste:try",
    } <= used.keys()
    for request in stage.rest.seen("POST|PATCH"):
        message = request.body.get("data") or request.body
        if message.get("content"):
            assert message["allowed_mentions"] == {"parse": []}
    assert await bot.stop() == 0
    assert "failed" not in bot.log
    assert "zebrafish" not in bot.log.lower()
    assert "nickname" not in bot.log
