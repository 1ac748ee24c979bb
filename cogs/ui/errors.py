"""The one error boundary: a short private reply for the member, a log line for the operator."""

import logging

import discord
from cachetools import TTLCache
from discord import app_commands

from bot.errors import Refusal, Unavailable, diagnose
from cogs.ui.text import plain

log = logging.getLogger("bot")

# Keys of `interaction.extras`.
REFUNDS = "refunds"  # give back what a request that failed took from its rate limits
NOTICE = "notice"  # to be said in private once the reply is out

SORRY = "Something went wrong on my side. Please try again."
AWAY = "I cannot reach my database just now, so that may not have worked. Try again in a minute."
_outages: TTLCache[str, None] = TTLCache(100, 60)  # each cause is logged once a minute


def log_failure(doing: str, error: BaseException) -> None:
    if isinstance(error, Unavailable):
        if str(error) in _outages:
            return
        _outages[str(error)] = None
    if isinstance(error, discord.HTTPException):
        log.warning("%s failed: Discord answered %s (code %s)", doing, error.status, error.code)
    elif cause := diagnose(error):
        log.error("%s failed: %s", doing, cause)
    else:
        log.error("%s failed", doing, exc_info=error)


async def report_error(interaction: discord.Interaction, doing: str, error: BaseException) -> None:
    for refund in interaction.extras.get(REFUNDS, ()):
        refund()
    error = getattr(error, "original", error)
    match error:
        case Refusal():
            reply = plain(str(error))
        case app_commands.MissingPermissions():
            reply = "That takes the Manage Server permission."
        case app_commands.CheckFailure():
            reply = "That cannot be used here."
        case app_commands.TransformerError():
            reply = "I could not make sense of one of those options."
        case _:
            log_failure(doing, error)
            reply = ""
    if reply:
        log.info("%s was refused", doing)  # without the reason, which may quote the member
    sorry = AWAY if isinstance(error, Unavailable) else SORRY
    try:
        await send_ephemeral(interaction, reply or sorry)
    except discord.HTTPException as second:
        log_failure(f"Apologising for {doing}", second)


async def send_notice(interaction: discord.Interaction) -> None:
    if notice := interaction.extras.pop(NOTICE, None):
        await send_ephemeral(interaction, notice)


async def send_ephemeral(interaction: discord.Interaction, text: str) -> None:
    """Say something to the member alone, whatever has been sent so far."""
    if not interaction.response.is_done():
        await interaction.response.send_message(text, ephemeral=True)
        return
    if interaction.response.type is discord.InteractionResponseType.deferred_channel_message:
        placeholder = await interaction.original_response()
        if placeholder.flags.loading and not placeholder.flags.ephemeral:
            # A follow-up would take over the public "thinking" message, unless it is filled in.
            await interaction.edit_original_response(content="…")
            await interaction.followup.send(text, ephemeral=True)
            await interaction.delete_original_response()
            return
    await interaction.followup.send(text, ephemeral=True)
