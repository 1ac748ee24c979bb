"""Members who keep a cluster busy, and what the bot has confirmed to them."""

import asyncio
import json
import time
from collections import Counter, defaultdict
from contextlib import asynccontextmanager, suppress
from itertools import count

from cogs.ui.errors import AWAY
from tests.process.cluster import MANAGER
from tests.process.stage import ANN, GOOD, SORRY, joke_in, with_menu
from tests.standin.rest import DEADLINE
from tests.standin.world import BOT

PLAYERS = 3  # in each round


class NoAnswer(Exception):
    """Or an apology."""


class Crowd:
    def __init__(self, cluster, chance, pause):
        self._cluster, self._discord = cluster, cluster.discord
        self._chance, self._pause = chance, pause
        self._members = count(ANN)
        self._blocked = defaultdict(lambda: count(1))
        self.confirmed = defaultdict(set)  # rows, by kind
        self.taken_back = set()
        self.players, self.voters = Counter(), Counter()  # by round
        self.answers = Counter()
        self.slowest = 0.0

    @asynccontextmanager
    async def at_work(self):
        """Afterwards, whatever had been begun has had its answer."""
        self._working = True
        deeds = self._rate_by_menu, self._rate_by_button, self._react, self._block, self._play
        async with asyncio.TaskGroup() as group:
            for channel in self._cluster.channels:
                for deed in deeds:
                    group.create_task(self._repeat(deed, channel))
            yield
            self._working = False

    async def stored(self):
        """The rows that the database has, like those of `confirmed`."""
        query, by_account = self._cluster.query, "JOIN members USING (member)"
        ratings = set(await query(f"SELECT account, joke, score FROM ratings {by_account}"))
        settings = await query("SELECT guild, settings FROM guilds")
        return dict.fromkeys(("ratings by menu", "ratings by button", "reactions"), ratings) | {
            "settings": {
                (guild, item)
                for guild, text in settings
                for item in json.loads(text).get("overrides", ())
            },
            "lines": set(await query(f"SELECT account, round FROM openmic_entries {by_account}")),
            "votes": set(
                await query(f"SELECT account, entry, vote FROM openmic_votes {by_account}")
            ),
        }

    async def _repeat(self, deed, channel):
        while self._working:
            with suppress(NoAnswer):
                await deed(channel, next(self._members))
            await asyncio.sleep(self._chance.uniform(0, 2 * self._pause))

    async def _ask(self, interaction):
        """Only a process that was not there to answer is let off."""
        gateway = self._cluster.gateway
        session = gateway.sessions[gateway.shard_of(interaction.channel.guild)]
        while not interaction.finished.done():
            if not session.outbox:
                self.answers["none, as the process was down"] += 1
                raise NoAnswer
            if not interaction.callback and time.perf_counter() > interaction.sent + DEADLINE:
                self.answers["late"] += 1
                raise NoAnswer
            await asyncio.wait([interaction.finished], timeout=0.2)
        self.slowest = max(self.slowest, interaction.waited)
        reply = interaction.finished.result()
        text = reply.text if reply else ""
        kind = "late" if interaction.waited > DEADLINE else "as usual"
        kind = "database away" if AWAY in text else "a fault" if SORRY in text else kind
        self.answers[kind] += 1
        if kind != "as usual":
            raise NoAnswer
        return reply

    def _latest(self, channel, words):
        found = (one for one in reversed(self._discord.history(channel)) if words in one.text)
        if not (message := next(found, None)):
            raise NoAnswer
        return message

    async def _rate_by_menu(self, channel, member):
        message = with_menu(post := self._latest(channel, "Joke of the day"))
        score, menu = self._chance.randint(-10, 10), message.control("joke:rate:")
        reply = await self._ask(self._discord.use(member, message, menu, str(score)))
        assert "Saved" in reply.text, reply.text
        self.confirmed["ratings by menu"].add((str(member), joke_in(post), score))

    async def _rate_by_button(self, channel, member):
        message = await self._ask(self._discord.command(member, channel, "joke", private=True))
        joke, face = joke_in(message), message.control("joke:face:5:")
        reply = await self._ask(self._discord.use(member, message, face))
        assert "Saved" in reply.text, reply.text
        self.confirmed["ratings by button"].add((str(member), joke, 5))

    async def _react(self, channel, member):
        """Discord confirms a reaction, whether the bot is there or not."""
        post = self._latest(channel, "Joke of the day")
        if post.holders(GOOD)[-1:] != [BOT]:  # until the bot has put its faces on
            return
        row = str(member), joke_in(post), 5
        self._discord.react(member, post, GOOD)
        if self._chance.random() < 0.2:
            await asyncio.sleep(self._pause)
            self._discord.unreact(member, post, GOOD)
            self.taken_back.add(row)
        else:
            self.confirmed["reactions"].add(row)

    async def _block(self, channel, _):
        comic = f"xkcd:{next(self._blocked[channel])}"
        asked = self._discord.command(MANAGER, channel, "settings item", name=comic, tier="blocked")
        if "is blocked" in (await self._ask(asked)).text:
            self.confirmed["settings"].add((channel.guild.id, comic))
        await asyncio.sleep(4 * self._pause)  # a server can block only so many

    async def _play(self, channel, member):
        message = self._latest(channel, "⏳")
        if "Voting closes" in message.text:
            await self._vote(message, member)
        elif self.players[round_in(message)] < PLAYERS:
            await self._write(message, member)

    async def _write(self, message, member):
        round = round_in(message)
        opener = self._discord.use(member, message, message.control("openmic:write"))
        if await self._ask(opener):  # a message in place of the form, as writing has closed
            return
        reply = await self._ask(self._discord.submit(opener, line=f"Umbrella {member - ANN}"))
        if "You are in" in reply.text:
            self.confirmed["lines"].add((str(member), round))
            self.players[round] += 1

    async def _vote(self, message, member):
        round, vote = round_in(message), self._chance.randrange(3)
        ballot = await self._ask(
            self._discord.use(member, message, message.control("openmic:vote"))
        )
        if ballot.controls:
            button = ballot.controls[vote]
            if "too late" not in (await self._ask(self._discord.use(member, ballot, button))).text:
                entry = int(button["custom_id"].split(":")[3])
                self.confirmed["votes"].add((str(member), entry, vote))
                self.voters[round] += 1


def round_in(message):
    return int(message.control("openmic:moderate")["custom_id"].split(":")[2])
