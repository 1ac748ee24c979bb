"""Who is asking and where, and whether the server's settings let them."""

import math
from dataclasses import dataclass

import discord

from bot.app import App
from bot.client import Interaction
from bot.errors import Refusal
from bot.recent import Recent
from bot.services.settings import Feature, Settings
from bot.tiers import Place
from cogs.kit.failure import REFUND
from cogs.kit.server import require_server


@dataclass(frozen=True)
class Visit:
    member: str
    place: Place
    private: bool  # the server wants every reply ephemeral


class _Requests(Recent[float]):
    def __init__(self, app: App) -> None:
        super().__init__(length=1)


def member_of(user_id: int) -> str:
    """The id under which a Discord user is stored. Terminal profiles are `local:NAME`."""
    return str(user_id)


def place_of(app: App, guild: int | None, channel: object) -> Place:
    """Anything but a server channel that the bot can see, or a thread in one, is clean."""
    parent = channel.parent if isinstance(channel, discord.Thread) else channel
    return app.service(Settings).place(
        guild,
        getattr(channel, "id", None),
        parent.id if isinstance(parent, discord.abc.GuildChannel) else None,
        age_restricted=getattr(parent, "nsfw", False),
    )


def visit(interaction: Interaction) -> Visit:
    """For autocomplete, paging and the like, which no setting holds back."""
    app, guild = interaction.client.app, interaction.guild_id
    if guild and interaction.client.get_guild(guild):
        place = place_of(app, guild, interaction.channel)
    else:  # a DM, or a server where only the member has installed the bot: nothing is kept of it
        place = Place(channel=interaction.channel_id)
    return Visit(member_of(interaction.user.id), place, app.service(Settings).of(guild).private)


def admit(interaction: Interaction, feature: Feature) -> Visit:
    """For whatever makes a new post: the server's features, channels and cooldown apply."""
    app = interaction.client.app
    settings = app.service(Settings).of(interaction.guild_id)
    if feature in settings.disabled:
        raise Refusal("A manager has turned that off in this server.")
    here = {interaction.channel_id, getattr(interaction.channel, "parent_id", None)}
    if settings.channels and settings.channels.isdisjoint(here):
        raise Refusal("A manager has limited me to other channels in this server.")
    if settings.cooldown:
        last = app.service(_Requests)[interaction.guild_id, interaction.user.id]
        if last and 0 <= (waited := app.clock() - last[0]) < settings.cooldown:
            left = math.ceil(settings.cooldown - waited)
            wait = f"{left} s" if left < 120 else f"{math.ceil(left / 60)} minutes"
            raise Refusal(f"Easy! Try again in {wait}.")
        last.append(app.clock())
        interaction.extras[REFUND] = last.clear
    return visit(interaction)


def require_manager(interaction: Interaction) -> int:
    """The server's id, if this member manages it. Call it on every press, not only when showing."""
    guild = require_server(interaction)
    if not interaction.permissions.manage_guild:
        raise Refusal("That takes the Manage Server permission.")
    return guild.id
