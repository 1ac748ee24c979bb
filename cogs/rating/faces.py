"""Putting the five faces on a joke. They are a convenience, so when in doubt they are skipped."""

from collections import Counter

import discord

from bot.app import App
from bot.services.rating import Ratings
from bot.store.joke import Post
from cogs.kit.failure import log_failure

# Five requests a message: half of Discord's global 50 a second, which reactions count against.
MESSAGES_A_SECOND = 5
# A channel takes about four reactions a second, so more messages than this would be a queue.
AT_ONCE_IN_A_CHANNEL = 2
AT_ONCE = 10  # reached only when Discord is holding requests back

_NEEDED = discord.Permissions(view_channel=True, read_message_history=True, add_reactions=True)


class Faces:
    def __init__(self, app: App) -> None:
        self._app = app
        self._budget = discord.app_commands.Cooldown(MESSAGES_A_SECOND, 1)
        self._busy = Counter[int]()

    async def add(
        self, client: discord.Client, post: Post, permissions: discord.Permissions | None
    ) -> None:
        """Call this after the reply is out. `permissions` is None in a DM."""
        if (
            (permissions is not None and not permissions >= _NEEDED)
            or self._busy[post.channel] >= AT_ONCE_IN_A_CHANNEL
            or self._busy.total() >= AT_ONCE
            or self._budget.update_rate_limit(self._app.clock())
        ):
            return
        ratings = self._app.service(Ratings)
        message = client.get_partial_messageable(post.channel).get_partial_message(post.message)
        added = []
        self._busy += Counter([post.channel])
        try:
            for face in ratings.scale.faces:
                await message.add_reaction(discord.PartialEmoji.from_str(face))
                added.append(face)
        except discord.HTTPException as error:
            log_failure("Adding the faces", error)
        finally:
            self._busy -= Counter([post.channel])
        await ratings.note_faces(post.message, added)
