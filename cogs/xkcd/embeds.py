"""How a comic looks."""

import discord

from bot.services.xkcd import Hit
from cogs.kit.text import COLOUR, plain

CREDIT = "xkcd by Randall Munroe, CC BY-NC 2.5 · topics after explainxkcd"


def comic_embed(hit: Hit, alt: str | None = None, note: str = "") -> discord.Embed:
    """`alt` is left out, whatever is passed, where the place may not show it."""
    comic, lines = hit.comic, [note] if note else []
    if hit.weak:
        lines.append("*Only a weak match.*")
    if comic.interactive or not comic.image:
        lines.append("This one is interactive: open it on xkcd to see it all.")
    if not hit.alt_allowed:
        lines.append("-# The alt text is outside the content tier here.")
    elif alt:
        lines.append(f"||{plain(' '.join(alt.split()), 3000)}||")
    facts = [
        f"{comic.date.day} {comic.date:%B %Y}",
        ", ".join(hit.topics),
        f"[xkcd]({comic.url})",
        f"[explain xkcd]({comic.explanation_url})",
    ]
    lines.append(f"-# {' · '.join(filter(None, facts))}")
    embed = discord.Embed(
        title=plain(f"{comic.num}: {comic.title}", 256),
        url=comic.url,
        description="\n".join(lines),
        colour=COLOUR,
    )
    return embed.set_image(url=comic.image_url).set_footer(text=CREDIT)
