"""What the cogs share: autocompleted options, controls and the client."""

import asyncio

import discord
import pytest
from discord import app_commands, ui

from cogs.sync import CHECK_SECONDS, SyncCog
from cogs.ui.cog import Cog
from cogs.ui.controls import Control, controls
from cogs.ui.items import names_in
from cogs.ui.options import Suggested, containing

pytestmark = pytest.mark.once


async def cast(interaction, typed):
    return containing(typed, {f"Star {n} (Rapper)": f"star{n}" for n in range(40)})


async def test_an_option_takes_a_name_a_value_or_anything_else(club):
    @club.bot.tree.command()
    async def star(interaction, who: app_commands.Transform[str, Suggested(cast)]):
        await interaction.response.send_message(who)

    await club.bot.tree.sync()
    assert len(await club.ann.autocomplete(club.general, "star", "who", "rapper")) == 25
    for typed, got in ("star 39 (Rapper) ", "star39"), ("star7", "star7"), ("Star", "Star"):
        assert (await club.ann.slash(club.general, "star", who=typed)).response.content == got


class Pick(Control[ui.Select], template=r"test:pick:(?P<kind>\w+)", shows="{kind}:{option}"):
    def __init__(self, kind):
        options = [discord.SelectOption(label=value) for value in "ab"]
        super().__init__(ui.Select(custom_id=f"test:pick:{kind}", options=options))


async def test_a_message_names_its_items_by_its_controls_alone(club):
    posted = ["joke:rate:jester:5", "joke:why:jester:6", "headline:vote:7:up", "xkcd:similar:8"]
    read = ui.Select(custom_id="top:read", options=[discord.SelectOption(label="jester:9")])
    view = controls(*(ui.Button(custom_id=id, label="x") for id in posted), read, Pick("cat"))
    embed = discord.Embed().add_field(name="x", value="[Where to watch](https://a.b#special:c)")
    message = await club.bot.get_channel(club.general.id).send(embed=embed, view=view)
    expected = ["jester:5", "jester:6", "headline:7", "xkcd:8", "jester:9", "cat:a", "cat:b"]
    assert names_in(message) == expected


async def test_a_control_outlives_the_private_message_of_another(club):
    joke = (await club.ann.slash(club.general, "joke")).response
    await club.bob.slash(club.general, "joke", private=True)
    assert not controls(Pick("cat")).is_dispatching() and controls().is_finished()
    await club.idle(16 * 60)
    assert (await club.bob.click(joke, label="Why?")).response


async def test_closing_waits_for_the_listener_of_a_raw_event(club):
    started, handled = asyncio.Event(), []

    class Slow(Cog):
        @Cog.listener()
        async def on_raw_thing(self):
            started.set()
            await asyncio.sleep(0.05)
            handled.append("raw")

    await club.bot.add_cog(Slow(club.bot))
    club.bot.dispatch("raw_thing")
    await started.wait()
    await club.bot.close()
    assert handled == ["raw"]


async def test_commands_that_are_wiped_come_back_while_the_bot_runs(club):
    await club.bot.http.bulk_upsert_global_commands(club.bot.application_id, [])
    await club.idle(CHECK_SECONDS + 1, but=SyncCog)
    assert "joke" in {command.name for command in await club.bot.tree.fetch_commands()}

    club.bot.tree.remove_command("joke")  # as a new version might
    await club.bot.sync_commands()
    assert "joke" not in {command.name for command in await club.bot.tree.fetch_commands()}
