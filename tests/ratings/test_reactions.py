from unittest.mock import AsyncMock

import pytest

from bot.errors import Unavailable
from bot.jokes.store import Post
from bot.ratings.scale import FACES, MINUS, NUMBERS
from bot.ratings.store import Reaction
from bot.shards import ALL
from tests.club import joke_in, open_club, rate_by_menu
from tests.conftest import configure

AWFUL, BAD, MEH, GOOD, BEST = FACES


@pytest.fixture
async def post(club):
    return (await club.manager.slash(club.general, "joke")).response


async def rating(club, member, post):
    return (await club.app.jokes.ratings(str(member.id))).get(joke_in(post))


async def clear(club, post, emoji=None):
    if emoji:
        club.env.backend.clear_reaction(post.channel_id, post.id, emoji)
    else:
        club.env.backend.clear_reactions(post.channel_id, post.id)
    await club.env.settle()


async def test_all_21_scores_can_be_given_by_reaction(club, post):
    scores = []
    for minus in (True, False):
        await club.ann.set_reaction(post, MINUS, reacted=minus)
        for number in NUMBERS:
            await club.ann.react(post, number)
            scores.append(await rating(club, club.ann, post))
            await club.ann.unreact(post, number)
    assert scores == [*range(0, -11, -1), *range(11)]


async def test_toggling_leaves_one_rating_and_the_bots_faces_are_none(club, post):
    for _ in range(3):
        await club.ann.react(post, BEST)
        await club.ann.unreact(post, BEST)
    await club.ann.react(post, GOOD)
    await club.ann.react(post, "🍕")
    assert await club.app.db.read(
        "SELECT account, score FROM ratings JOIN members USING (member)"
    ) == [(str(club.ann.id), 5)]


async def test_the_latest_wins_and_removal_falls_back_but_spares_the_select(club, post):
    confirmation = await rate_by_menu(club.ann, post, -3)
    assert confirmation.ephemeral
    assert "-3" in confirmation.content
    steps = []
    for emoji, reacted in [(GOOD, True), (BEST, True), (BEST, False), (GOOD, False)]:
        await club.ann.set_reaction(post, emoji, reacted=reacted)
        steps.append(await rating(club, club.ann, post))
    assert steps == [5, 10, 5, -3]


async def test_a_moderators_clear_erases_no_rating(club, post):
    await club.ann.react(post, NUMBERS[7])
    await club.ann.react(post, MINUS)
    await club.bob.react(post, BEST)
    await clear(club, post, MINUS)
    assert await rating(club, club.ann, post) == -7
    await clear(club, post)
    await club.restart()
    assert [await rating(club, member, post) for member in (club.ann, club.bob)] == [-7, 10]


async def test_variation_selectors_skin_tones_and_custom_emoji(home):
    configure(home, faces=["👎", "☹️", "<:meh:123456789012345678>", "🙂", "👍"])
    async with open_club(home) as club:
        post = (await club.ann.slash(club.general, "joke")).response
        scores = []
        for emoji in ("👍🏽", "☹", "renamed:123456789012345678", "3⃣"):
            await club.ann.react(post, emoji)
            scores.append(await rating(club, club.ann, post))
    assert scores == [10, -5, 0, 3]


async def test_an_old_message_takes_ratings_after_a_restart(club, post):
    await club.restart()
    await club.ann.react(post, BAD)
    await rate_by_menu(club.bob, post, 8)
    assert [await rating(club, member, post) for member in (club.ann, club.bob)] == [-5, 8]


async def test_what_changed_during_an_outage_is_read_back(club, post):
    await club.bob.react(post, AWFUL)
    await club.manager.react(post, MEH)
    await rate_by_menu(club.manager, post, 2)
    async with club.outage():
        await club.env.advance_time(60)
        await club.ann.react(post, MINUS)
        await club.ann.react(post, NUMBERS[4])
        await club.bob.unreact(post, AWFUL)
    members = (club.ann, club.bob, club.manager)
    assert [await rating(club, member, post) for member in members] == [-4, None, 2]
    listed = [
        r.path for r in club.env.http_requests if r.method == "GET" and "/reactions/" in r.path
    ]
    assert len(listed) == 3  # only where there is a member to list


async def test_a_clear_during_an_outage_erases_no_rating(club, post):
    await club.ann.react(post, BEST)
    await club.bob.react(post, NUMBERS[2])
    async with club.outage():
        await clear(club, post)
    assert [await rating(club, member, post) for member in (club.ann, club.bob)] == [10, 2]


async def test_a_message_that_could_not_be_read_is_tried_again_and_keeps_its_date(
    club, post, monkeypatch
):
    monkeypatch.setattr("cogs.ratings.readback.RETRY_SECONDS", 200)  # simcord would sit out less
    async with club.outage():
        await club.ann.react(post, BEST)
        await club.bob.react(post, BEST)
        club.env.inject_error("GET", "/channels/*/messages", status=503)
    await club.env.advance_time(5)
    await rate_by_menu(club.ann, post, -3)
    assert await rating(club, club.bob, post) is None
    await club.env.advance_time(200)
    assert await rating(club, club.bob, post) == 10
    await club.restart()
    assert await rating(club, club.ann, post) == -3


async def test_reactions_are_read_back_though_the_database_was_away_at_the_login(
    club, post, monkeypatch
):
    async def away(*_):
        raise Unavailable("It is restarting.")

    with monkeypatch.context() as patch:
        patch.setattr("bot.ratings.store.recent_posts", away)
        async with club.outage():
            await club.ann.react(post, BEST)
        await club.env.advance_time(1)
    assert await rating(club, club.ann, post) is None
    await club.env.advance_time(20)
    assert await rating(club, club.ann, post) == 10


async def test_messages_over_two_days_old_are_not_read_back(club, post):
    async with club.outage():
        await club.env.advance_time(49 * 3600)
        await club.ann.react(post, BEST)
    assert await rating(club, club.ann, post) is None


async def test_a_reaction_in_a_second_outage_beats_a_rating_between_the_two(
    club, post, monkeypatch
):
    monkeypatch.setattr("cogs.ratings.readback.RETRY_SECONDS", 200)  # simcord would sit out less
    club.env.inject_error("GET", "/channels/*/messages", status=503, times=None)
    await club.restart()
    await club.env.advance_time(1)
    await rate_by_menu(club.ann, post, -8)
    async with club.outage():
        club.env.backend.faults.clear()
        await club.env.advance_time(1)
        await club.ann.react(post, BEST)
    await club.env.advance_time(5)
    assert await rating(club, club.ann, post) == 10


async def test_a_clear_during_an_outage_erases_no_rating_of_a_joke_without_faces(club, monkeypatch):
    monkeypatch.setattr("cogs.ratings.reactions.AT_ONCE", 0)
    post = (await club.manager.slash(club.general, "joke")).response
    await club.ann.react(post, BEST)
    async with club.outage():
        await clear(club, post)
        await club.bob.react(post, BEST)
    assert [await rating(club, member, post) for member in (club.ann, club.bob)] == [10, 10]


async def test_one_member_in_place_of_another_is_read_back(club, post):
    await club.ann.react(post, BEST)
    async with club.outage():
        await club.ann.unreact(post, BEST)
        await club.ann.react(post, AWFUL)
        await club.bob.react(post, BEST)
    assert [await rating(club, member, post) for member in (club.ann, club.bob)] == [-10, 10]
    await club.ann.unreact(post, AWFUL)
    assert await rating(club, club.ann, post) is None


async def test_another_login_carries_on_where_the_read_back_was(app):
    for message in range(1, 5):
        await app.jokes.record(None, (), Post(message, 1, 1, f"starter:{message}"))
    await app.read_back.note_login(ALL)
    await app.read_back.settle((await app.read_back.unread())[0], set(), [], set())
    await app.read_back.note_login(ALL)
    assert [post.message for post in await app.read_back.unread()] == [3, 2, 1, 4]
    await app.ratings.rate("7", "starter:1", 5)
    assert [post.message for post in await app.read_back.unread()] == [1, 3, 2, 4]


async def test_a_joke_whose_post_was_lost_or_pruned_takes_reactions(club, post):
    await club.bob.react(post, BAD)
    clock, club.app.clock = club.app.clock, lambda: club.now() + 91 * 86_400
    await club.app.jokes.prune()
    club.app.clock = clock
    assert await club.app.db.read("SELECT * FROM posts") == []
    await club.ann.react(post, GOOD)
    await club.env.advance_time(5)
    assert [await rating(club, member, post) for member in (club.ann, club.bob)] == [5, -5]


async def test_a_reaction_that_could_not_be_stored_is_read_back(club, post, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("bot.ratings.store.react", AsyncMock(side_effect=OSError(28, "Full")))
        await club.ann.react(post, GOOD)
    await club.env.advance_time(130)
    assert await rating(club, club.ann, post) == 5


async def test_what_is_read_across_another_login_is_dated_to_that_login(app):
    await app.jokes.record(None, (), Post(1, 1, 1, "starter:1"))
    await app.read_back.note_login(ALL)
    (in_hand,) = await app.read_back.unread()
    await app.ratings.rate("7", "starter:1", -8)
    await app.read_back.note_login(ALL)
    for post in in_hand, *await app.read_back.unread():
        stored = await app.read_back.stored(post)
        await app.read_back.settle(post, stored, [Reaction("7", BEST)], set())
    assert await app.jokes.ratings("7") == {"starter:1": 10}
