"""All of a server's settings at a glance."""

from collections.abc import Sequence

import discord

from bot.app import App
from bot.services.daily import Daily
from bot.services.daily_calendar import write_time
from bot.services.report import Reports
from bot.services.settings import Settings
from bot.services.submission import Submissions
from bot.tiers import Tier
from cogs.kit.outlet import outlet_fault
from cogs.kit.text import COLOUR, plain

NAMED = 5  # of a long list; its page has the rest


async def summary(app: App, guild: discord.Guild) -> discord.Embed:
    settings = app.service(Settings).of(guild.id)
    tiers = [f"<#{channel}>: {tier}" for channel, tier in settings.channel_tiers.items()]
    reported = len(await app.service(Reports).pending(guild.id))
    submitted = len(await app.service(Submissions).pending(guild.id))
    blocked = sum(tier is Tier.NEVER for tier in settings.overrides.values())
    fields = {
        "Content": f"{settings.tier.capitalize()}\n{_few(tiers)}".strip(),
        "Channels": _few([f"<#{id}>" for id in sorted(settings.channels)]) or "Everywhere",
        "Turned off": _few([f"/{name}" for name in sorted(settings.disabled)], 25) or "Nothing",
        "Replies": "Always private" if settings.private else "Public",
        "Cooldown": write_wait(settings.cooldown) if settings.cooldown else "None",
        "Items": f"{blocked:,} blocked\n{len(settings.overrides) - blocked:,} re-tiered",
        "Review channel": _review(guild, settings.review_channel),
        "Pending": f"{reported:,} reported\n{submitted:,} submitted",
        "Daily post": await _daily(app, guild),
    }
    embed = discord.Embed(title="Settings for this server", colour=COLOUR)
    for name, value in fields.items():
        embed.add_field(name=name, value=value)
    return embed


def write_wait(seconds: int) -> str:
    return f"{seconds} s" if seconds % 60 else f"{seconds // 60} min"


def _few(entries: Sequence[str], most: int = NAMED) -> str:
    rest = [f"and {len(entries) - most:,} more"] if len(entries) > most else []
    return "\n".join([*entries[:most], *rest])


def _review(guild: discord.Guild, id: int | None) -> str:
    if not id:
        return "None, so /submit is off"
    channel = guild.get_channel(id)
    if fault := outlet_fault(guild, id):
        return f"<#{id}>\n⚠️ I cannot post there, because {fault}."
    if channel and channel.permissions_for(guild.default_role).view_channel:
        return f"<#{id}>\n⚠️ Everyone can read it."
    return f"<#{id}>"


async def _daily(app: App, guild: discord.Guild) -> str:
    schedule, due = await app.service(Daily).plan(guild.id)
    if not schedule.channel:
        return "Off"
    lines = [f"<#{schedule.channel}> at {write_time(schedule.minute)} {plain(schedule.zone)}"]
    lines += ["With a headline"] * schedule.headline + ["With any new xkcd"] * schedule.xkcd
    if due is None:
        lines.append(f"⚠️ Stopped, because {schedule.stopped}.")
    elif fault := outlet_fault(guild, schedule.channel):
        lines.append(f"⚠️ It will stop <t:{due:.0f}:R>, because {fault}.")
    else:
        lines.append(f"Next: <t:{due:.0f}:f>")
    return "\n".join(lines)
