"""What may follow the daily joke. Each is a message of its own, so that it keeps its buttons."""

from bot.app import App
from bot.services.daily import Daily
from bot.services.headline import Headlines
from bot.services.xkcd_site import Site
from bot.store.daily import Claim
from bot.tiers import Place, Tier
from cogs.headline import headline_controls, headline_embed
from cogs.kit.outlet import Outlet
from cogs.xkcd.embeds import comic_embed
from cogs.xkcd.showing import comic_controls


async def send_headline(app: App, channel: Outlet, place: Place) -> None:
    headlines = app.service(Headlines)
    story = await headlines.write()
    id = await headlines.open_voting(story, channel.guild.id)
    if place.shows(f"headline:{id}", Tier.CLEAN):
        await channel.send(embed=headline_embed(story), view=headline_controls(id))


async def send_comic(app: App, channel: Outlet, place: Place, claim: Claim) -> None:
    daily = app.service(Daily)
    if hit := await daily.new_comic(claim.guild, place):
        alt = await app.service(Site).alt(hit.comic.num) if hit.alt_allowed else None
        await channel.send(embed=comic_embed(hit, alt), view=comic_controls([hit]))
        await daily.note_comic(claim, hit.comic.num)
