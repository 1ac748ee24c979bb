"""What may follow the daily joke. Each is a message of its own, so that it keeps its buttons."""

from bot.app import App
from bot.services.headline import Headlines
from bot.tiers import Place, Tier
from cogs.headline import headline_controls, headline_embed
from cogs.report.outlet import Outlet


async def send_headline(app: App, channel: Outlet, place: Place) -> None:
    headlines = app.service(Headlines)
    story = await headlines.write()
    id = await headlines.open_voting(story, channel.guild.id)
    if place.shows(f"headline:{id}", Tier.CLEAN):
        await channel.send(embed=headline_embed(story), view=headline_controls(id))
