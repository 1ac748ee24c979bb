"""A joke that the bot posts unasked: the daily one, or a member's that was just approved."""

from typing import Any

import discord

from bot.client import TightFive
from bot.jokes.catalogue import Joke
from bot.jokes.service import Post
from cogs.jokes.embeds import joke_embed
from cogs.jokes.messages import joke_controls
from cogs.ratings.reactions import RatingCog, joke_on
from cogs.ui.channels import PostingChannel


async def post_joke(
    bot: TightFive, channel: PostingChannel | discord.Thread, joke: Joke, title: str, **options: Any
) -> Post:
    """Send it, record it so that it takes ratings, and put the faces on it."""
    rating, permissions = RatingCog.of(bot), channel.permissions_for(channel.guild.me)
    embed = (await joke_embed(bot, joke)).set_author(name=title)
    reacting = await rating.faces.reserve(channel.id, permissions)
    view = joke_controls(joke.id, faces=None if reacting else bot.app.ratings.scale)
    with rating.sending.to(channel.id):
        sent = await channel.send(embed=embed, view=view, **options)
    # Given a nonce that it has seen, Discord answers with the earlier message.
    post = Post(sent.id, channel.id, channel.guild.id, joke_on(sent) or joke.id)
    bot.app.jokes.note_posted(post.channel, post.joke)
    await bot.app.jokes.record(None, (), post)
    if reacting:
        await rating.faces.add(bot, post)
    return post
