from datetime import timedelta
from unittest.mock import AsyncMock

import discord
import pytest

from bot.jokes.service import Jokes
from bot.ratings.scale import FACES
from bot.servers import store
from bot.servers.daily import DAY, Daily
from bot.tiers import Place, Tier
from cogs.ui.items import names_in
from tests.club import rate_by_menu, text_of
from tests.ratings.crowd import react_all
from tests.servers.scene import (
    HOSTILE,
    choose,
    open_page,
    refusal_in,
    rival,
    stock,
    with_review_channel,
)


async def begin(club, channel=None, **options):
    """Schedules the first post for between one and two minutes from now."""
    channel = channel or club.guild.create_text_channel("daily")
    time = f"{club.env.now() + timedelta(minutes=2):%H:%M}"
    await club.manager.slash(
        club.general, "settings daily", channel=channel, time=time, zone="UTC", **options
    )
    return channel


async def away(club, seconds):
    async with club.outage():
        await club.env.advance_time(seconds)
    await club.env.settle()


async def only(club, *ids):
    jokes = (await club.app.fitted_jokes.get()).jokes
    await club.set(overrides={id: Tier.NEVER for id in jokes if id not in ids})


def posted(channel):
    return [names_in(message)[0] for message in channel.history()]


async def summary(club):
    return text_of((await club.manager.slash(club.general, "settings show")).response)


async def test_it_comes_on_time_takes_ratings_and_is_not_repeated_by_a_restart(club):
    channel = await begin(club)
    await club.env.advance_time(55)
    assert posted(channel) == []
    await club.env.advance_time(100)
    await club.restart()
    await club.env.advance_time(65)
    (joke,) = posted(channel)
    assert [str(reaction.emoji) for reaction in channel.last_message.reactions] == list(FACES)
    await club.ann.react(channel.last_message, FACES[4])
    await rate_by_menu(club.bob, channel.last_message, -3)
    ratings = await club.app.db.read("SELECT joke, guild, score FROM ratings ORDER BY score")
    assert ratings == [(joke, club.guild.id, -3), (joke, club.guild.id, 10)]


async def test_an_outage_of_days_gets_one_catch_up_and_then_the_usual_post(club):
    channel = await begin(club)
    await away(club, 4.5 * DAY)
    await club.env.advance_time(65)
    assert len(posted(channel)) == 1
    await away(club, 0.5 * DAY + 120)
    assert len(set(posted(channel))) == len(posted(channel)) == 2


@pytest.mark.parametrize(
    ("owner", "step"), [(discord.TextChannel, "send"), (Jokes, "record"), (store, "settle")]
)
async def test_dying_at_any_step_leaves_exactly_one_post(club, monkeypatch, owner, step):
    """The simulator ignores nonces, so this rests on the claim and the channel's history."""

    async def die(*_, **__):
        raise TimeoutError

    monkeypatch.setattr("cogs.ratings.readback.RETRY_SECONDS", 0.01)  # which passes in real time
    channel = await begin(club)
    with monkeypatch.context() as patch:
        patch.setattr(owner, step, die)
        await club.env.advance_time(200)
    assert len(posted(channel)) == (step != "send")
    await club.ann.send(channel, "Morning!")
    await away(club, 3600)
    (post,) = (message for message in channel.history() if message.embeds)
    await club.ann.react(post, FACES[4])
    assert await club.app.jokes.ratings(str(club.ann.id)) == {names_in(post)[0]: 10}
    assert await club.app.daily.in_doubt(club.guild.id) == []


async def test_a_reaction_counts_though_it_came_before_the_post_was_recorded(club, monkeypatch):
    channel = await begin(club)
    with monkeypatch.context() as patch:
        patch.setattr(Daily, "settle", AsyncMock(side_effect=TimeoutError))
        await club.env.advance_time(160)
        await club.ann.react(channel.last_message, FACES[4])
        await club.bob.react(channel.last_message, FACES[4])
        await rate_by_menu(club.bob, channel.last_message, -3)
    await club.env.advance_time(35)
    assert await club.app.db.read("SELECT score FROM ratings ORDER BY score") == [(-3,), (10,)]


async def test_a_passing_error_is_retried_under_the_same_nonce(club):
    channel = await begin(club)
    path = f"/channels/{channel.id}/messages"
    club.env.inject_error("POST", path, status=503, times=2)
    await club.env.advance_time(240)
    sends = [r.json for r in club.env.http_requests if (r.method, r.path) == ("POST", path)]
    assert (len(posted(channel)), len(sends)) == (1, 3)
    ((nonce, enforced),) = {(body["nonce"], body["enforce_nonce"]) for body in sends}
    assert enforced
    assert len(nonce) <= 25


async def test_a_clock_set_back_or_far_ahead_neither_doubles_nor_blocks_posts(club):
    channel = await begin(club)
    counts = []
    for shift in (150, -300, 150, 400 * DAY + 150, DAY + 150, -400 * DAY):
        club.app.clock = lambda shift=shift, now=club.now: now() + shift
        await club.env.advance_time(31)
        counts.append(len(posted(channel)))
    assert counts == [1, 1, 1, 2, 3, 3]


async def test_a_lost_channel_stops_it_and_settings_says_why(club):
    channel = await begin(club)
    await club.bot.get_channel(channel.id).delete()
    await club.env.advance_time(155)
    assert "Stopped, because the channel is gone" in await summary(club)
    panel = await open_page(club.manager, club.general, "daily")
    await choose(club.manager, panel, "channel", club.general)
    assert "Next: <t:" in text_of(panel)


async def test_a_lost_permission_stops_it_until_a_manager_starts_it_again(club):
    channel = await begin(club)
    cached = club.bot.get_channel(channel.id)
    await cached.set_permissions(cached.guild.me, send_messages=False)
    await club.env.settle()
    assert "It will stop" in await summary(club)
    await club.env.advance_time(155)
    panel = await open_page(club.manager, club.general, "daily")
    assert "Stopped, because I lack these permissions there: Send Messages" in text_of(panel)
    assert "Send Messages" in refusal_in(await club.manager.click(panel, label="Start it again"))
    await cached.set_permissions(cached.guild.me, overwrite=None)
    await club.manager.click(panel, label="Start it again")
    await away(club, DAY)
    assert len(posted(channel)) == 1


async def test_a_refusal_stops_one_server_and_not_the_next(club):
    channel, other = await begin(club), await rival(club)
    time = f"{club.env.now() + timedelta(minutes=2):%H:%M}"
    await other.manager.slash(
        other.general, "settings daily", channel=other.general, time=time, zone="UTC"
    )
    club.env.inject_error("POST", f"/channels/{channel.id}/messages", status=403, code=50013)
    await club.env.advance_time(220)
    assert (len(posted(channel)), len(posted(other.general))) == (0, 1)
    assert "error code 50013" in await summary(club)


async def test_it_keeps_to_the_tier_avoids_what_was_posted_and_then_goes_round(club):
    await stock(club, a="First of three.", b="Second of three.", c=("Saucy.", Tier.EDGY))
    await only(club, "own:a", "own:b", "own:c")
    await club.ann.slash(club.general, "joke")
    (told,) = posted(club.general)
    (fresh,) = {"own:a", "own:b"} - {told}
    channel = await begin(club)
    for wait in (155, DAY, DAY):
        await away(club, wait)
    assert posted(channel) == [fresh, told, fresh]


async def test_each_server_gets_what_its_own_raters_like(club):
    walrus, heron = "The walrus plays tuba at the opera, act", "A heron audits the bakery, year"
    await stock(club, w1=f"{walrus} 1.", w2=f"{walrus} 2.", h1=f"{heron} 1.", h2=f"{heron} 2.")
    jokes = (await club.app.fitted_jokes.get()).jokes
    rest = {id: Tier.NEVER for id in jokes if id not in ("own:w2", "own:h2")}
    for guild, (liked, disliked) in enumerate(["wh", "hw"], 1):
        ratings = [(guild, f"own:{liked}1", 10), (guild, f"own:{disliked}1", -10)]
        await react_all(club.app, guild, ratings)
    daily = club.app.daily
    chosen = [await daily.joke(guild, Place(guild=guild, overrides=rest)) for guild in (1, 2)]
    assert [joke.id for joke in chosen] == ["own:w2", "own:h2"]


async def test_the_panel_sets_it_up_adds_a_headline_and_turns_it_off(club):
    panel = await open_page(club.manager, club.general, "daily")
    form = await choose(club.manager, panel, "channel", club.general)
    await club.manager.submit_modal(form, {"time": "5:30 pm", "zone": "new york"})
    await choose(club.manager, panel, "extras", "headline")
    assert "at 17:30 America/New\\_York\nWith a headline" in text_of(panel)
    _, due = await club.app.daily.plan(club.guild.id)
    club.app.clock = lambda: due
    await club.env.advance_time(31)
    assert [name.split(":")[0] for name in posted(club.general)] == ["starter", "headline"]
    await club.manager.click(panel, label="Turn it off")
    club.app.clock = lambda: due + DAY
    await club.env.advance_time(31)
    assert len(posted(club.general)) == 2


async def test_a_comic_follows_only_when_it_is_new(club):
    channel = await begin(club, xkcd=True)
    await club.env.advance_time(155)
    await away(club, DAY)
    assert [name.split(":")[0] for name in posted(channel)] == ["starter", "xkcd", "starter"]


async def test_zones_are_offered_and_bad_input_changes_nothing(club):
    offered = await club.manager.autocomplete(club.general, "settings daily", "zone", "los ang")
    assert offered[0]["value"] == "America/Los_Angeles"
    assert len(await club.manager.autocomplete(club.general, "settings daily", "zone", "")) > 10
    for time, zone, cause in [(HOSTILE[:20], "UTC", "time of day"), ("9", HOSTILE[:60], "zone")]:
        reply = await club.manager.slash(
            club.general, "settings daily", channel=club.general, time=time, zone=zone
        )
        assert cause in refusal_in(reply)
    assert "Daily post\nOff" in await summary(club)


async def test_it_pings_once_tells_how_the_last_did_and_recaps_on_mondays(club):
    channel, role = await begin(club), club.guild.create_role("Fans", mentionable=True)
    await club.app.daily.change(club.guild.id, role=role.id, recap=True)
    await away(club, 3600)
    await club.ann.react(next(one for one in channel.history() if one.embeds), FACES[3])
    for _ in range(6):
        await away(club, DAY)
    jokes = [one for one in channel.history() if one.content.startswith(role.mention)]
    (recap,) = (one for one in channel.history() if one not in jokes)
    assert len(jokes) == 7 and "got **+5** from 1 of you" in jokes[1].content
    assert recap.flags.suppress_notifications and recap.created_at.weekday() == 0


async def test_the_review_channel_hears_that_it_stopped(club):
    review, channel = await with_review_channel(club), await begin(club)
    await club.bot.get_channel(channel.id).delete()
    await away(club, 3600)
    assert "stopped because the channel is gone" in text_of(review.last_message)


async def test_it_is_none_of_a_newcomers_first_jokes(app):
    first = await app.jokes.tell("7", Place(guild=1), 5)
    assert await app.daily.joke(1, Place(guild=1)) not in [told.joke for told in first]
