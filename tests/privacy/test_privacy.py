import asyncio
import json
import random
from unittest.mock import AsyncMock

import pytest

from bot.db.files import files_of
from bot.jokes.store import Post
from bot.privacy import store
from bot.privacy.consent import Consent
from bot.privacy.service import Privacy
from bot.ratings.readback import Reaction
from bot.ratings.scale import FACES
from bot.shards import ALL
from bot.tiers import Tier
from tests.club import joke_in, rate_by_menu, text_of
from tests.ratings.crowd import rate_all
from tests.stored import holds

# A column that could hold a person's id under another name would escape export and deletion.
PERSONAL = ("user", "author", "reporter", "voter", "owner", "manager", "member_", "_member", "_by")


async def press(member, channel, *labels):
    panel = (await member.slash(channel, "privacy")).response
    for label in labels:
        result = await member.click(panel, label=label)
    return result


@pytest.mark.sqlite
async def test_every_member_id_is_in_a_column_called_member(app):
    columns = await app.db.read(
        """SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c
           WHERE t.type = 'table'"""
    )
    assert [column for column in columns if any(word in column[1] for word in PERSONAL)] == []
    exported = await app.privacy.export("1")
    assert {table for table, name in columns if name == "member"} <= exported.keys()
    ratings = {"rating_inputs", "ratings", "public_ratings"}  # cut loose from a server, not deleted
    assert {table for table, name in columns if name == "guild"} == {*store.OF_GUILDS, *ratings}


async def test_export_is_a_private_file_of_ones_own_data(club):
    post = (await club.ann.slash(club.general, "joke")).response
    await club.ann.react(post, FACES[3])
    await rate_by_menu(club.bob, post, -2)
    sent = (await press(club.ann, club.general, "Export my data")).followups[0]
    data = await sent.attachments[0].read()
    assert sent.ephemeral
    assert [(r["joke"], r["rating"]) for r in json.loads(data)["ratings"]] == [(joke_in(post), 5)]
    assert str(club.bob.id).encode() not in data


async def test_deletion_takes_a_confirmation_and_old_reactions_do_not_undo_it(club):
    ann, jokes = str(club.ann.id), club.app.jokes
    post = (await club.ann.slash(club.general, "joke")).response
    await club.ann.react(post, FACES[4])
    await club.bob.react(post, FACES[4])
    await press(club.ann, club.general, "Delete my data", "Cancel")
    assert await jokes.ratings(ann) and holds(club.home, ann)
    await press(club.ann, club.general, "Delete my data", "Yes, delete it all")
    await club.restart()
    assert await club.app.db.read("SELECT account FROM ratings JOIN members USING (member)") == [
        (str(club.bob.id),)
    ]
    assert not holds(club.home, ann)


async def test_a_read_back_in_progress_does_not_undo_a_deletion(app):
    await app.jokes.record(None, (), Post(1, 2, 3, "starter:1"))
    await app.read_back.note_login(ALL)
    (post,) = await app.read_back.unread()
    shown = [Reaction("7", FACES[0]), Reaction("8", FACES[4])]
    await app.privacy.forget("7")
    await app.read_back.settle(post, set(), shown, set())
    assert await app.db.read("SELECT account FROM ratings JOIN members USING (member)") == [("8",)]


async def test_old_reactions_are_barred_before_the_rows_go(app, monkeypatch):
    """Or a kill between the two would let the next read-back bring them all back."""
    monkeypatch.setattr(store, "delete_member", AsyncMock(side_effect=TimeoutError))
    with pytest.raises(TimeoutError):
        await app.privacy.forget("7")
    assert Consent(files_of(app.home)).forgotten_at("7")


async def test_an_opted_out_member_gets_jokes_and_leaves_no_trace(club):
    await press(club.ann, club.general, "Opt out", "Yes, delete it all and opt out")
    await club.restart()
    first = (await club.ann.slash(club.general, "joke", private=True)).response
    post = (await club.ann.slash(club.general, "joke")).response
    await club.ann.react(post, FACES[4])
    assert joke_in(first) != joke_in(post)
    assert "opted out" in text_of(await rate_by_menu(club.ann, post, 3))
    assert "opted out" in text_of((await club.ann.slash(club.general, "favorites")).response)
    assert not holds(club.home, str(club.ann.id))
    await press(club.ann, club.general, "Opt back in")
    await rate_by_menu(club.ann, post, 3)
    assert await club.app.db.read("SELECT score FROM ratings") == [(3,)]


async def test_only_opting_out_says_that_nothing_more_is_kept(club):
    for label, said in [("Delete my data", False), ("Opt out", True)]:
        panel = (await club.ann.slash(club.general, "privacy")).response
        await club.ann.click(panel, label=label)
        assert ("opt back in" in text_of(panel)) == said


@pytest.mark.sqlite
async def test_no_copy_lingers_in_a_page_that_was_split(app):
    rng = random.Random(0)
    members = [str(rng.randrange(10**17, 10**18)) for _ in range(400)]
    await rate_all(app, ((rng.choice(members), f"jester:{n % 150}", 3) for n in range(10_000)))
    privacy = app.privacy
    await asyncio.gather(*map(privacy.forget, members[:200]))
    await Privacy(app).keep_up()  # as after a restart, which must finish what had to wait
    stored = b"".join(path.read_bytes() for path in app.home.root.glob("tightfive.db*"))
    assert [member for member in members[:200] if member.encode() in stored] == []
    assert members[200].encode() in stored


async def test_deleted_ratings_leave_the_model_at_the_next_refit(app):
    refit = app.fitted_jokes

    async def predictions():
        await refit.refresh(latest=True)
        return (await refit.get()).recommender.predict({}).tolist()

    before = await predictions()
    await rate_all(app, (("local:7", f"starter:{n}", n % 21 - 10) for n in range(1, 60)))
    assert await predictions() != before
    await app.privacy.forget("local:7")
    assert await predictions() == before


async def test_a_servers_data_goes_30_days_after_the_bot_does_but_ratings_stay(club):
    post = (await club.ann.slash(club.general, "joke")).response
    await club.ann.react(post, FACES[0])
    await club.set(tier=Tier.EDGY)
    app, privacy, start = club.app, club.app.privacy, club.now()
    for days, present in [(0, []), (29, [club.guild.id]), (31, []), (60, [])]:
        app.clock = lambda days=days: start + days * 86400
        await privacy.review_guilds(present)
        assert app.settings.of(club.guild.id).tier is Tier.EDGY
    app.clock = lambda: start + 61.1 * 86400
    await privacy.review_guilds([])
    assert app.settings.of(club.guild.id).tier is Tier.CLEAN
    assert await app.db.read("SELECT * FROM posts") == []
    assert await app.db.read("SELECT guild, score FROM ratings") == [(None, -10)]


def test_export_and_forget_in_the_terminal(tightfive):
    tightfive("rate", "jester:32", "-10", "--user", "sam")
    tightfive("rate", "jester:133", "2.5")
    (data,) = tightfive("export", "--user", "sam", "--json").records
    assert [(r["joke"], r["rating"]) for r in data["ratings"]] == [("jester:32", -10)]
    assert tightfive("forget", "--user", "sam").status == 0
    assert tightfive("export", "--user", "sam", "--json").records[0]["ratings"] == []
    assert tightfive("export", "--json").records[0]["ratings"][0]["rating"] == 2.5


async def test_the_record_of_a_dm_goes_with_its_member(club):
    await club.ann.user.slash("joke")
    assert await club.app.db.read("SELECT account FROM posts JOIN members USING (member)") == [
        (str(club.ann.id),)
    ]
    await press(club.ann, club.general, "Opt out", "Yes, delete it all and opt out")
    await club.ann.user.slash("joke")
    assert await club.app.db.read("SELECT * FROM posts") == []


async def test_a_deletion_rewrites_only_the_small_tables_and_none_for_a_stranger(app, monkeypatch):
    await app.ratings.rate("7", "starter:1", 5)
    monkeypatch.setattr(app.db, "scrub", scrub := AsyncMock(side_effect=OSError(28, "Full")))
    await app.privacy.forget("8")
    scrub.assert_not_called()
    await app.privacy.forget("7")  # a full disk does not make it look undone
    assert await app.jokes.ratings("7") == {}
    scrub.side_effect = None
    await Privacy(app).keep_up()
    assert not {"ratings", "seen", "posts"} & set(*scrub.call_args.args)
    assert scrub.call_count == 2


async def test_an_opt_out_whose_deletion_failed_is_finished(app, monkeypatch):
    await app.ratings.rate("7", "starter:1", 5)
    with monkeypatch.context() as patch, pytest.raises(TimeoutError):
        patch.setattr(store, "delete_member", AsyncMock(side_effect=TimeoutError))
        await app.privacy.forget("7", opt_out=True)
    await app.privacy.keep_up()
    assert await app.jokes.ratings("7") == {}
