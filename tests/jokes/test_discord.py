import discord
import pytest

from bot.jokes import store
from bot.jokes.catalogue import Topic
from bot.jokes.service import Jokes
from bot.jokes.store import StoredJoke
from bot.ratings.scale import FACES
from bot.tiers import Place, Tier
from tests.club import custom_ids, joke_in, rate_by_menu, text_of
from tests.jokes.scene import labels, special, stock
from tests.servers.scene import options_in
from tests.tastes.audience import rate


async def drain(member, channel):
    """The ids of all the test's jokes that a member can get in a channel."""
    ids = []
    while (reply := await member.slash(channel, "joke", about="testing")).response.components:
        ids.append(joke_in(reply.response))
    return sorted(ids)


async def test_a_public_joke_is_the_joke_three_buttons_and_the_faces(club):
    await stock(club.app, special("own:1"))
    reply = await club.ann.slash(club.general, "joke", about="testing")
    assert not reply.ephemeral
    assert text_of(reply.response) == "A joke called own:1."
    assert labels(reply.response) == ["Another", "Why?", "Rate…"]
    assert [str(r.emoji) for r in club.general.last_message.reactions] == list(FACES)


async def test_a_joke_that_must_go_without_reactions_has_faces_to_press(club, monkeypatch):
    monkeypatch.setattr("cogs.ratings.reactions.AT_ONCE", 0)
    reply = await club.ann.slash(club.general, "joke")
    assert not reply.ephemeral
    assert not club.general.last_message.reactions
    assert custom_ids(reply.response)[0].startswith("joke:face:")


async def test_the_menu_behind_a_button_has_every_score(club):
    told = (await club.ann.slash(club.general, "joke")).response
    menu = await club.bob.click(told, label="Rate…")
    assert menu.ephemeral
    options = options_in(menu.response, "rate")
    assert [int(option["value"]) for option in options] == list(range(10, -11, -1))
    assert "Saved: **-7**" in (await rate_by_menu(club.bob, told, -7)).content
    assert "Yours is **-7**" in (await club.bob.click(told, label="Rate…")).response.content


async def test_a_punchline_is_behind_a_spoiler_and_text_stays_text(club):
    await stock(club.app, special("own:1", text="Who calls @everyone?\n**Me** <@1> ||"))
    shown = text_of((await club.ann.slash(club.general, "joke", about="testing")).response)
    assert "Who calls @\u200beveryone?\n||\\*\\*Me\\*\\* \\<@1> \\|\\|||" in shown
    assert club.bot.allowed_mentions.to_dict() == {"parse": []}


async def test_no_repeats_for_a_member_even_across_a_restart(club):
    async def some(count):
        replies = [await club.ann.slash(club.general, "joke", private=True) for _ in range(count)]
        return [joke_in(reply.response) for reply in replies]

    ids = await some(35)
    await club.restart()
    assert len({*ids, *await some(5)}) == 40


async def test_a_channel_is_spared_its_recent_jokes_while_others_remain(club):
    await stock(club.app, special("own:1"), special("own:2"))
    first = await club.ann.slash(club.general, "joke", about="testing")
    await club.restart()
    second = await club.bob.slash(club.general, "joke", about="testing")
    third = await club.bob.slash(club.general, "joke", about="testing")
    assert joke_in(first.response) == joke_in(third.response) != joke_in(second.response)


async def test_a_rated_joke_counts_as_seen_and_the_end_offers_favourites(club):
    await stock(club.app, special("own:1"))
    told = await club.ann.slash(club.general, "joke", about="testing")
    await club.bob.react(told.response, FACES[4])
    end = await club.bob.slash(club.general, "joke", about="testing")
    assert end.ephemeral
    assert "seen all" in text_of(end.response)
    assert "+10\nA joke called own:1." in text_of(end.response)


async def test_jokes_past_the_flood_limit_go_private_with_faces_to_press(club):
    await club.set(flood_limits={club.general.id: 2})
    replies = [await club.ann.slash(club.general, "joke") for _ in range(3)]
    await club.env.advance_time(61)
    replies.append(await club.ann.slash(club.general, "joke"))
    assert [reply.ephemeral for reply in replies] == [False, False, True, False]
    assert custom_ids(replies[2].response)[0].startswith("joke:face:")


async def test_another_serves_whoever_presses_in_a_new_message_and_never_expires(club):
    first = await club.ann.slash(club.general, "joke")
    await club.ann.slash(club.general, "joke", private=True)
    await club.idle(16 * 60)  # when an ephemeral view would time out
    second = await club.bob.click(first.response, label="Another")
    await club.restart()
    third = await club.bob.click(first.response, label="Another")
    assert len({first.response.id, second.response.id, third.response.id}) == 3
    seen = await club.app.db.read(
        "SELECT joke FROM seen JOIN members USING (member) WHERE account = :bob",
        bob=str(club.bob.id),
    )
    assert {joke for (joke,) in seen} == {joke_in(second.response), joke_in(third.response)}


async def test_only_why_names_what_they_like_and_it_is_private(club):
    await rate(club.app, club.ann.id, "pun", "story")
    told = (await club.ann.slash(club.general, "joke", about="puns")).response
    why = await club.ann.click(told, label="Why?")
    assert "you like" not in text_of(told)
    assert why.ephemeral
    assert "Because you like puns" in why.response.content


@pytest.mark.parametrize(
    ("chosen", "age_restricted", "expected"),
    [
        (None, True, ["own:clean"]),
        (Tier.EDGY, False, ["own:clean", "own:edgy"]),
        (Tier.ADULT, False, ["own:clean", "own:edgy"]),
        (Tier.ADULT, True, ["own:adult", "own:clean", "own:edgy"]),
    ],
)
async def test_tiers_hold_in_a_channel_and_its_threads(club, chosen, age_restricted, expected):
    await stock(club.app, *(special(f"own:{tier}", tier) for tier in Tier))
    channel = club.bot.get_channel(club.general.id)
    await channel.create_thread(name="late show", type=discord.ChannelType.public_thread)
    await club.env.settle()
    channel.nsfw = age_restricted
    if chosen:
        await club.set(channel_tiers={club.general.id: chosen})
    assert await drain(club.ann, club.general) == expected
    assert await drain(club.bob, club.general.threads[0]) == expected


async def test_a_dm_is_clean_and_takes_reactions(club):
    await stock(club.app, special("own:clean"), special("own:edgy", Tier.EDGY))
    await club.set(tier=Tier.ADULT)
    told = await club.ann.user.slash("joke", about="testing")
    await club.ann.user.set_reaction(told.response, FACES[3], reacted=True)
    assert await club.app.jokes.ratings(str(club.ann.id)) == {"own:clean": 5}
    assert "seen all" in text_of((await club.ann.user.slash("joke", about="testing")).response)


async def test_duplicates_are_one_joke(app):
    await store.save(app.db, [StoredJoke("jester:68", "First."), StoredJoke("jester:116", "Copy.")])
    await app.fitted_jokes.refresh()
    both = Topic(relevance={"jester:68": 1, "jester:116": 1})
    told = await app.jokes.tell("1", Place(), 5, both)
    await app.jokes.record("2", ["jester:116"])
    assert [one.joke.id for one in told] == ["jester:68"]
    assert await app.jokes.tell("2", Place(), topic=both) == []


async def test_a_failure_in_a_command_or_a_button_is_a_private_apology(club, monkeypatch):
    told = await club.ann.slash(club.general, "joke")
    monkeypatch.setattr(Jokes, "tell", lambda *_, **__: 1 / 0)
    for reply in (
        await club.ann.slash(club.general, "joke"),
        await club.ann.click(told.response, label="Another"),
    ):
        assert reply.ephemeral
        assert "went wrong" in reply.response.content
    assert [type(bug) for bug in club.bugs] == [ZeroDivisionError] * 2
    club.bugs.clear()


async def test_a_refused_request_does_not_use_up_the_cooldown(club):
    await club.set(cooldown=3600)
    await club.ann.slash(club.general, "joke", about="zzqxv")
    assert joke_in((await club.ann.slash(club.general, "joke")).response)
    assert "60 minutes" in (await club.ann.slash(club.general, "joke")).response.content
