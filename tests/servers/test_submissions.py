import pytest

from bot.ratings.scale import FACES
from bot.servers.submissions import LONGEST
from bot.tiers import Place, Tier
from cogs.ui.items import names_in
from tests.club import custom_ids, joke_in, text_of
from tests.servers.scene import (
    HOSTILE,
    assert_inert,
    choose,
    demote,
    open_page,
    options_in,
    refusal_in,
    rival,
    stock,
    with_review_channel,
)

WALRUS = "My walrus took up the tuba, and now the neighbours complain about the fish."


async def submit(member, channel, text, **more):
    form = await member.slash(channel, "submit")
    return refusal_in(
        await member.submit_modal(form, {"joke": text, **more}) if form.modal else form
    )


async def served(club, guild, tier=Tier.ADULT):
    catalogue = await club.app.fitted_jokes.get()
    allowed = zip(catalogue.recommender.ids, catalogue.fitting(Place(tier, guild.id)), strict=True)
    return [id for id, fits in allowed if fits and id.startswith("member:")]


async def test_it_is_off_until_there_is_a_review_channel(club):
    assert "not taking jokes" in await submit(club.ann, club.general, WALRUS)
    await with_review_channel(club)
    form = await club.ann.slash(club.general, "submit")
    await club.set(review_channel=None)
    assert "not taking jokes" in refusal_in(await club.ann.submit_modal(form, {"joke": WALRUS}))


async def test_an_approved_joke_is_told_in_its_server_alone_with_credit(club):
    await stock(club, filler="Something to make the category.")
    review, other = await with_review_channel(club), await rival(club)
    assert "Thank you" in await submit(club.bob, club.general, WALRUS, category=["a test"])
    assert f"||{WALRUS}||" in text_of(review.last_message)
    assert await served(club, club.guild) == []
    await club.restart()
    await club.manager.click(review.last_message, label="Approve as clean")
    assert not review.last_message.components
    told = [(await club.ann.slash(club.general, "joke", about="a test")).response for _ in "ab"]
    (his,) = (message for message in told if joke_in(message).startswith("member:"))
    assert WALRUS in text_of(his)
    assert "by bob" in text_of(his)
    assert await served(club, other.guild) == []
    reply = await other.manager.slash(
        other.general, "settings item", name=joke_in(his), tier="edgy"
    )
    assert "no such item" in refusal_in(reply)


async def test_the_tier_given_holds(club):
    review = await with_review_channel(club)
    await submit(club.bob, club.general, WALRUS)
    await club.manager.click(review.last_message, label="Approve as edgy")
    assert await served(club, club.guild, Tier.CLEAN) == []
    assert len(await served(club, club.guild, Tier.EDGY)) == 1


async def test_only_a_present_manager_of_that_server_decides(club):
    review, other = await with_review_channel(club), await rival(club)
    await submit(club.ann, club.general, WALRUS)
    (waiting,) = await club.app.submissions.pending(club.guild.id)
    assert await club.app.submissions.decide(other.guild.id, waiting.id, Tier.CLEAN) is None
    assert "walrus" not in text_of(await open_page(other.manager, other.general, "review"))
    await demote(club)
    for member in (club.ann, club.manager):
        reply = await member.click(review.last_message, label="Approve as clean")
        assert "Manage Server" in refusal_in(reply)
    assert await club.app.submissions.pending(club.guild.id) == [waiting]


async def test_one_decided_in_settings_stays_decided_and_its_id_is_not_reused(club):
    review = await with_review_channel(club)
    await submit(club.bob, club.general, WALRUS)
    stale = review.last_message
    panel = await open_page(club.manager, club.general, "review")
    opened = await choose(club.manager, panel, "decide", options_in(panel, "decide")[0]["value"])
    await club.manager.click(opened.followups[0], label="Reject")
    assert "walrus" not in text_of(opened.followups[0])
    await submit(club.bob, club.general, "A different joke about a heron and a ladder.")
    late = await club.manager.click(stale, label="Approve as clean")
    assert "already been decided" in text_of(late.response)
    assert await served(club, club.guild) == []


async def test_it_waits_in_settings_when_the_review_channel_fails(club):
    review = await with_review_channel(club)
    club.env.inject_error("POST", f"/channels/{review.id}/messages", status=403, code=50013)
    assert "Thank you" in await submit(club.bob, club.general, WALRUS)
    assert "walrus" in text_of(await open_page(club.manager, club.general, "review"))


async def test_near_duplicates_are_caught_without_showing_what_may_not_be_shown(club):
    heron = "A heron walks into a bakery and orders nine baguettes for the pond."
    await stock(club, clean=WALRUS, adult=(heron, Tier.ADULT))
    await with_review_channel(club)
    assert "My walrus" in await submit(club.ann, club.general, WALRUS.upper() + "!!")
    refusal = await submit(club.ann, club.general, heron.replace("orders", "wants"))
    assert refusal == "I know that joke already, or one very like it."
    await submit(club.ann, club.general, "Two otters unionised the launderette overnight.")
    again = await submit(club.bob, club.general, "two otters unionised the launderette overnight")
    assert "already waiting" in again


async def test_another_servers_jokes_are_no_duplicates(club):
    review, other = await with_review_channel(club), await rival(club)
    await submit(club.bob, club.general, WALRUS)
    await club.manager.click(review.last_message, label="Approve as clean")
    panel = await open_page(other.manager, other.general, "review")
    await choose(other.manager, panel, "channel", other.general)
    assert "I know that joke" in await submit(club.ann, club.general, WALRUS)
    assert "Thank you" in await submit(other.guild.add_member(club.bob.user), other.general, WALRUS)


async def test_hostile_text_stays_text_and_the_reviewer_sees_all_of_it(club):
    review = await with_review_channel(club)
    await submit(club.bob, club.general, f"# {HOSTILE}\x00\n\n\n".ljust(LONGEST - 3, "*") + "end")
    card = review.last_message
    assert_inert(text_of(card))
    assert card.embeds[0].description.endswith("end||")
    assert_inert(text_of(await open_page(club.manager, club.general, "review")))
    await club.manager.click(card, label="Approve as clean")
    assert_inert(text_of(review.last_message))


@pytest.mark.parametrize(
    ("text", "cause"), [(" \u200b\u2800\n.", "too short"), ("line\n" * 40, "30 lines")]
)
async def test_what_is_no_joke_is_refused(club, text, cause):
    review = await with_review_channel(club)
    assert cause in await submit(club.bob, club.general, text)
    assert review.last_message is None


async def test_one_member_cannot_bury_the_managers(club):
    await with_review_channel(club)

    async def offer(*numbers):
        return [await submit(club.bob, club.general, f"qq{n} ww{n} ee{n}") for n in numbers]

    assert ["Thank" in reply for reply in await offer(*range(6))] == [True] * 5 + [False]
    assert "Thank you" in await submit(club.ann, club.general, WALRUS)
    await club.restart()
    await offer(*range(6, 11))
    await club.restart()
    assert "10 jokes waiting" in (await offer(11))[0]


async def test_opting_out_withdraws_a_joke_and_stores_no_more(club):
    review = await with_review_channel(club)
    await submit(club.bob, club.general, WALRUS)
    await club.app.privacy.forget(str(club.bob.id), opt_out=True)
    assert "opted out" in await submit(club.bob, club.general, WALRUS)
    reply = await club.manager.click(review.last_message, label="Approve as clean")
    assert "walrus" not in text_of(reply.response)
    assert not custom_ids(reply.response)
    assert await club.app.db.read("SELECT text FROM jokes UNION SELECT text FROM submissions") == []


async def test_a_saved_message_is_announced_and_its_author_sees_how_it_did(club):
    review = await with_review_channel(club)
    message = await club.bob.send(club.general, WALRUS)
    theirs = await club.ann.context_menu(club.general, "Save as a joke", message)
    assert "of your own" in refusal_in(theirs)
    await club.bob.context_menu(club.general, "Save as a joke", message)
    assert "1 waiting" in text_of((await club.bob.slash(club.general, "myjokes")).response)
    await club.manager.click(review.last_message, label="Approve as clean")
    announced = club.general.last_message
    assert "New in this server" in text_of(announced) and "walrus" in text_of(announced)
    for member in (club.ann, club.manager, club.bob):
        await member.react(announced, FACES[4])
    assert "**+10** from 3" in text_of((await club.bob.slash(club.general, "myjokes")).response)
    assert "comedians" not in text_of((await club.ann.slash(club.general, "top")).response)
    await club.guild.add_member(club.env.create_user("cat")).react(announced, FACES[4])
    top = text_of((await club.ann.slash(club.general, "top")).response)
    assert "Best comedians of all time\n#1 **bob**" in top and "<@" not in top
    await club.set(overrides={names_in(announced)[0]: Tier.NEVER})
    assert "comedians" not in text_of((await club.ann.slash(club.general, "top")).response)


async def test_a_slur_is_refused_before_any_moderator_sees_it(club):
    review = await with_review_channel(club)
    assert "Reword" in await submit(club.bob, club.general, "What do you call a f4ggot in a hat?")
    assert not review.history()


async def test_an_author_from_before_names_were_stored_gets_theirs(club):
    await with_review_channel(club)
    await submit(club.bob, club.general, WALRUS)
    await club.app.db.run("DELETE FROM names")
    await club.restart()
    assert await club.app.names.of(club.guild.id, str(club.bob.id)) == "bob"
