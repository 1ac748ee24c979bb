"""Two processes through kills and outages. `benchmarks/failover.py` is the long version."""

import asyncio
import re
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import count

import pytest

from cogs.ui.errors import AWAY
from tests.process.failover import Run
from tests.process.stage import ANN, BOB, SORRY
from tests.standin.menu import commands_in, kind_of, operate, usable

pytestmark = pytest.mark.postgres

MODAL = 9
TYPED = "dogs at the airport"


async def test_nothing_confirmed_is_lost_and_no_post_is_doubled_or_skipped(cluster):
    run = Run(cluster, outage=0.2)
    kills = partial(run.kill, 0), partial(run.kill, 1)
    tallies = await run.suffer([*kills, partial(run.restart, "immediate"), run.end_connections])
    assert all(one.right and one.found for one in tallies.values()), tallies
    assert not run.crowd.answers.keys() & {"late", "a fault"}


async def test_members_are_answered_while_the_database_is_away(cluster):
    cluster.constants |= {
        "bot.db.postgres.connection:CONNECT_SECONDS": 3,
        "bot.db.postgres.database:IDLE_SECONDS": 4,
        "bot.client:DRAIN_SECONDS": 0.5,
    }
    await cluster.start(0)
    bot, discord, channel = cluster.bots[0], cluster.discord, cluster.channels[0]
    everything = await every_interaction(cluster, channel)

    def private_joke():
        return discord.command(ANN, channel, "joke", private=True)

    async with cluster.server_stopped("fast"):
        await all_are_answered(everything)
        await bot.says("The bot keeps trying")
    await bot.says("The database is back")
    assert AWAY not in (await private_joke()).text

    joke = await private_joke()
    cut = cluster.link.cut_at("COMMIT")
    rating = discord.use(BOB, joke, joke.control("joke:face:5"))
    await cut
    impatient = {f"the same member, {n}": private_joke for n in range(3)}
    await all_are_answered(everything | impatient | {"a rating begun before": lambda: rating})
    cluster.link.mend()
    await bot.says("The database is back", 2)
    assert "Saved" in (await discord.use(BOB, joke, joke.control("joke:face:5"))).text
    failures = Counter(re.findall(r"ERROR .* failed: (.*)", bot.log))
    assert max(failures.values()) <= 3, failures  # each cause once a minute

    cut = cluster.link.cut_at("COMMIT")
    await private_joke()
    await cut
    assert await asyncio.wait_for(bot.stop(), 30) == 0
    assert bot.log.endswith("Stopped\n")


async def every_interaction(cluster, channel):
    """Functions that send each command and autocomplete, and the controls and forms they offer."""
    discord, members, found = cluster.discord, count(ANN), {}
    joke = await discord.command(ANN, channel, "joke")
    await cluster.take_submissions(channel)

    def manager():
        discord.managers.add(member := next(members))
        return member

    def use(member, message, control):
        """On a copy, so that the message keeps its controls."""
        return operate(discord, member, replace(message, body=dict(message.body)), control)

    async def follow(name, interaction):
        await interaction
        if interaction.callback["type"] == MODAL:
            found[f"form {name}"] = partial(discord.submit, interaction, TYPED)
        for reply in interaction.replies:
            for control in usable(reply):
                if kind_of(control) not in found:
                    found[kind_of(control)] = partial(use, interaction.user, reply, control)
                    if kind_of(control) == "openmic:write":
                        await follow("openmic", use(interaction.user, reply, control))

    for command in commands_in(cluster.rest.commands):
        found[command.name] = partial(command.send, discord, manager(), joke, TYPED, optional=True)
        await follow(command.name, command.send(discord, manager(), joke, TYPED))
        for name in (option["name"] for option in command.options if option.get("autocomplete")):
            values = {"focused": name, name: "a"}
            ask = partial(discord.command, manager(), channel, command.name, **values)
            found[command.name, name] = ask
    return found


async def all_are_answered(everything):
    """The stand-in counts a late answer as a violation."""
    sent = {name: send() for name, send in everything.items()}
    await asyncio.wait([one.finished for one in sent.values()], timeout=30)
    assert not [name for name, one in sent.items() if not one.finished.done()]
    texts = {name: " ".join(one.text for one in sent[name].replies) for name in sent}
    assert not [name for name, text in texts.items() if SORRY in text or "make sense" in text]
    assert all(AWAY in texts[name] for name in ("joke", "joke:menu", "form openmic"))
