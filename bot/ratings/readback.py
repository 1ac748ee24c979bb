"""Catching up on reactions that were added or removed while the bot was not listening.

Discord does not say when a reaction was made. Those found are dated to the moment the bot last came
back, so they beat what was rated before the outage and lose to whatever has been rated since.
"""

import asyncio
from collections.abc import Collection, Sequence

from bot.app import App
from bot.ratings import store
from bot.ratings.scale import spelling
from bot.ratings.store import Reaction, Unread
from bot.shards import Shards

WINDOW = 48 * 3600


class ReadBack:
    def __init__(self, app: App) -> None:
        self._app = app
        self._scale = app.config.scale
        self._behind = False
        self._noting = asyncio.Lock()  # or what is found could be dated to the login before

    async def note_login(self, shards: Shards) -> None:
        """The recent posts in these shards' servers have missed events until now."""
        now = self._app.clock()
        async with self._noting:
            posts = await store.recent_posts(self._app.db, now - WINDOW, shards)
            await self.note_missed(posts, now)

    async def note_missed(self, messages: Collection[int], until: float) -> None:
        if messages:
            self._behind = True
            await store.mark_unread(self._app.db, messages, until)

    async def unread(self) -> list[Unread]:
        """In the order to read them: those waiting longest, and of those the newest."""
        async with self._noting:
            posts = await store.unread(self._app.db, self._app.shards)
        self._behind = bool(posts)
        return posts

    async def hurry(self, joke: str) -> None:
        """A joke has just been rated directly, so its unread posts are read next.

        After another outage nobody could tell whether their reactions came before or after that.
        """
        if self._behind:
            await store.read_first(self._app.db, joke)

    async def stored(self, post: Unread) -> set[Reaction]:
        return await store.held(self._app.db, post.message)

    async def settle(
        self, post: Unread, stored: set[Reaction], shown: Sequence[Reaction], own: set[str]
    ) -> None:
        """Bring what is stored into line with the members' reactions shown, and the bot's `own`.

        `shown` is in the message's order, that of first use: the best guess at which came last.
        """
        found = [
            (reaction, mark, post.missed_until - (len(shown) - order) * 1e-6)
            for order, reaction in enumerate(shown)
            if reaction not in stored
            and (mark := self._scale.mark(reaction.emoji))
            and self._may_learn(reaction.member, post)
        ]
        gone = stored.difference(shown)
        survived = own | {reaction.emoji for reaction in stored - gone}
        taken_back = {reaction for reaction in gone if self._not_cleared(reaction.emoji, survived)}
        await store.settle(self._app.db, post, found, taken_back, gone - taken_back)

    async def give_up(self, post: Unread) -> None:
        """The message is deleted or out of sight. Its ratings stand."""
        await store.settle(self._app.db, post, (), (), ())

    def _not_cleared(self, emoji: str, survived: set[str]) -> bool:
        """A clear leaves no survivors. Without any, a rating is kept rather than lost."""
        return emoji in survived if emoji in map(spelling, self._scale.faces) else bool(survived)

    def _may_learn(self, member: str, post: Unread) -> bool:
        consent = self._app.consent
        return not consent.opted_out(member) and consent.forgotten_at(member) < post.posted_at
