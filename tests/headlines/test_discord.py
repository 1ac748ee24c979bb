import asyncio
import io
import re

import discord
import numpy as np
import pytest
from PIL import Image

from bot.headlines.card import HEIGHT, WIDTH
from bot.headlines.service import HeadlineRequest
from bot.headlines.stylebook import stylebook
from bot.tiers import Tier
from cogs.headlines import headline_text
from tests.club import custom_ids, text_of
from tests.stored import another_writer


async def ask(club, member=None, **options):
    return await (member or club.ann).slash(club.general, "headline", **options)


async def press(club, member, message, button):
    (custom_id,) = [id for id in custom_ids(message) if re.search(button, id)]
    return await member.click(message, custom_id=custom_id)


def labels(club):
    return [item.label for item in club.general.last_message.components[0].children]


async def top(club, word=None, since=None):
    return await club.app.headlines.top(club.guild.id, since, word, 10)


async def test_a_headline_is_public_marked_as_parody_and_another_keeps_its_options(club):
    reply = await ask(club, about="waffles", starring="Lil Escrow")
    await club.restart()
    second = await press(club, club.bob, reply.response, "another")
    for one in (reply, second):
        assert not one.ephemeral
        assert "Parody" in one.response.embeds[0].footer.text
        assert "Lil Escrow" in text_of(one.response)
        assert "waffle" in text_of(one.response).lower()


async def test_what_was_typed_is_never_shown(club):
    reply = await ask(club, about="@everyone Zorbo stinks")
    assert "no gossip about that" in text_of(reply.response)
    assert "zorbo" not in (text_of(reply.response) + str(custom_ids(reply.response))).lower()


async def test_only_the_cast_and_whoever_asks_can_star(club):
    refused = await ask(club, starring=f"<@{club.bob.id}>")
    assert refused.ephemeral
    assert "one of the cast" in text_of(refused.response)
    mine = await ask(club, starring="me")
    assert "ann" in text_of(mine.response)
    assert "<@" not in text_of(mine.response)
    bobs = text_of((await press(club, club.bob, mine.response, "another")).response)
    assert re.findall(r"\b(ann|bob)\b", bobs) == ["bob"]
    assert await club.app.names.of(club.guild.id, str(club.bob.id)) == "bob"


async def test_the_cast_is_offered(club):
    choices = await club.ann.autocomplete(club.general, "headline", "starring", "")
    assert (len(choices), choices[0]["value"]) == (25, "me")
    choices = await club.ann.autocomplete(club.general, "headline", "starring", "ESCROW")
    assert [choice["value"] for choice in choices] == ["Lil Escrow"]
    assert "Lil Escrow" in text_of((await ask(club, starring=choices[0]["name"])).response)


async def test_a_card_is_attached(club):
    await ask(club, card=True, style="grammar")
    (card,) = club.general.last_message.attachments
    assert Image.open(io.BytesIO(await card.read())).size == (WIDTH, HEIGHT)


async def test_a_card_shows_a_username_only_if_it_is_fit(app):
    headlines = app.headlines
    story = await headlines.write(HeadlineRequest(starring="me", member="1"))
    ann, rude, famous = [await headlines.card(story, n) for n in ("ann", "sh1t", "kanyewest")]
    assert ann != rude == famous


async def test_a_member_has_one_vote_which_survives_a_restart_and_can_be_withdrawn(club):
    message = (await ask(club, about="waffle")).response
    await press(club, club.ann, message, "up$")
    await club.restart()
    await press(club, club.bob, message, "down$")
    assert labels(club) == ["Funny · 1", "Weak · 1", "Another"]
    assert await top(club) == []
    await press(club, club.bob, message, "up$")
    await press(club, club.ann, message, "up$")
    assert labels(club) == ["Funny · 1", "Weak", "Another"]
    assert custom_ids(message)[-1].endswith(":waffle")
    assert [(voted.up, voted.down) for voted in await top(club)] == [(1, 0)]


async def test_the_best_are_ranked_searched_dated_and_can_be_blocked(club):
    for about, voters in (("waffle", [club.ann]), ("poodle", [club.ann, club.bob])):
        message = (await ask(club, about=about)).response
        for voter in voters:
            await press(club, voter, message, "up$")
    poodle, waffle = await top(club)
    assert (poodle.up, waffle.up) == (2, 1)
    assert await top(club, "WAFFLES") == [waffle]
    assert await top(club, "%") == await top(club, since=club.now() + 1) == []
    assert await club.app.headlines.top(club.guild.id + 1, None, None, 10) == []
    await club.set(overrides={f"headline:{poodle.id}": Tier.NEVER})
    assert await top(club) == [waffle]


async def test_nothing_is_kept_about_someone_who_opted_out(club):
    club.app.consent.note(str(club.bob.id), 0, opted_out=True)
    assert len(custom_ids((await ask(club, club.bob, starring="me")).response)) == 1
    refused = await press(club, club.bob, (await ask(club)).response, "up$")
    assert "opted out" in text_of(refused.followups[0])
    assert await top(club) == []


@pytest.mark.parametrize("card", [False, True])
async def test_a_server_can_make_it_private(club, card):
    await club.set(private=True)
    assert (await ask(club, card=card)).ephemeral


async def test_a_server_is_not_told_a_punchline_again_after_a_restart(club):
    told = []
    for _ in range(2):
        request = HeadlineRequest(guild=club.guild.id, seed=1)
        for _ in range(5):
            told.append(await club.app.headlines.write(request))
            await club.app.headlines.save(told[-1])
        await club.restart()
    endings = [story.headline.follow_up for story in told if story.headline.follow_up]
    assert len(set(endings)) == len(endings) > 5
    elsewhere = await club.app.headlines.write(HeadlineRequest(guild=club.guild.id + 1, seed=1))
    assert elsewhere.text == told[0].text


async def test_votes_shape_their_own_server_alone(app):
    async def animals(guild, about=None):
        stories = [
            await app.headlines.write(HeadlineRequest(about, guild=guild)) for _ in range(40)
        ]
        await asyncio.gather(*map(app.headlines.save, stories))
        return [s for s in stories if "class:animal" in stylebook().features_of_printed(s.text)]

    app.rng = np.random.default_rng(0)
    liked = await animals(1) + await animals(1, "animals")
    await asyncio.gather(*(app.headlines.vote(story.id, 1, "7", funny=True) for story in liked))
    assert len(await animals(1)) > 2 * len(await animals(2))


async def test_a_headline_and_a_vote_are_answered_while_nothing_can_be_written(club, monkeypatch):
    """The lock is released only by an answer, so a handler that writes first never ends."""

    def releasing(answer):
        async def answered(*args, **options):
            await answer(*args, **options)
            release()

        return answered

    await club.app.headlines.write()
    for name in ("defer", "send_message", "edit_message"):
        answer = getattr(discord.InteractionResponse, name)
        monkeypatch.setattr(discord.InteractionResponse, name, releasing(answer))
    with another_writer(club.home) as (hold, release):
        hold()
        message = (await ask(club, starring="me")).response
        hold()
        await press(club, club.bob, message, "up$")
    assert [(voted.up, voted.name) for voted in await top(club)] == [(1, "ann")]


async def test_a_vote_counts_while_its_headline_still_waits_to_be_written(app):
    story = await app.headlines.write(HeadlineRequest(guild=1))
    with another_writer(app.home) as (hold, release):
        hold()
        saving = app.headlines.save(story)
        voting = asyncio.ensure_future(app.headlines.vote(story.id, 1, "7", funny=True))
        assert (await app.headlines.write(HeadlineRequest(guild=1))).text != story.text
        release()
    assert (await asyncio.gather(voting, saving))[0] == (1, 0)


async def test_a_friend_stars_only_while_they_allow_it(club):
    refused = await ask(club, friend=club.bob)
    assert refused.ephemeral
    assert "not agreed" in text_of(refused.response)
    assert (await ask(club, club.bob, friends_can_star_me=True)).ephemeral
    assert not await club.app.headlines.allows_friends(club.guild.id + 1, str(club.bob.id))
    own = (await ask(club, club.bob, starring="me")).response
    posted = (await ask(club, friend=club.bob)).response
    await club.restart()
    again = (await press(club, club.ann, posted, "another")).response
    for message in (own, posted, again):
        assert re.findall(r"\b(ann|bob)\b", text_of(message)) == ["bob"]
        await press(club, club.ann, message, "up$")
    assert len(await top(club)) == 3
    panel = await press(club, club.bob, posted, "consent:ask")
    assert panel.ephemeral
    await press(club, club.bob, panel.response, "consent:stop")
    assert "not agreed" in text_of((await press(club, club.ann, posted, "another")).response)
    assert len(await top(club)) == 1


async def test_opting_out_ends_consent_and_a_headline_has_one_star(club):
    await ask(club, club.bob, friends_can_star_me=True)
    assert "one star" in text_of((await ask(club, friend=club.bob, starring="me")).response)
    club.app.consent.note(str(club.bob.id), club.now(), opted_out=True)
    assert "not agreed" in text_of((await ask(club, friend=club.bob)).response)


def test_a_members_name_is_inert_and_clean():
    assert headline_text("{you} Naps", "*a* <@1>") == r"\*a\* \<@1> Naps"
    assert headline_text("{you} Naps", "sh1t head") == "a member Naps"


async def test_prompts_want_an_ending_and_do_not_repeat(app):
    prompts = []
    for _ in range(60):
        prompts.append(await app.headlines.prompt(1, [prompt.key for prompt in prompts]))
    assert len({prompt.key for prompt in prompts}) == len({p.ending for p in prompts}) == 60
    assert all(p.text.endswith(" ... And") and not p.ending.startswith("AND ") for p in prompts)
    lead = prompts[0].lead
    cards = [await app.headlines.winner_card(lead, "and w" * 40, name) for name in ("ann", "bob")]
    assert cards[0] != cards[1]
