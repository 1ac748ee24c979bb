import re
from unittest.mock import Mock

import discord

from bot.tiers import Tier
from tests.club import custom_ids, joke_in, text_of
from tests.servers.scene import refusal_in
from tests.stored import saved_model
from tests.tastes.audience import jokes_of, rate, stock


async def taste(club, member=None, **options):
    reply = await (member or club.ann).slash(club.general, "taste", **options)
    return reply.followups[-1] if reply.followups else reply.response


async def restock(club, *arguments, **options):
    await stock(club.app, *arguments, **options)
    await club.app.fitted_tastes.refresh()


async def offered(club, typed=""):
    choices = await club.ann.autocomplete(club.general, "joke", "about", typed)
    return [choice["name"] for choice in choices]


async def test_a_profile_takes_ten_ratings_and_is_private_unless_shared(club):
    await club.app.ratings.rate(str(club.ann.id), "starter:600", 0)
    assert "Rate 9 more" in text_of(await taste(club, share=True))
    await rate(club.app, club.ann.id, "cats", "programming")
    own, shared = await taste(club), await taste(club, share=True)
    pressed = (await club.ann.click(own, label="Share")).response
    assert own.ephemeral and not shared.ephemeral and not pressed.ephemeral
    for message in own, shared, pressed:
        assert "ann: Cat Person\n**Loves:** cats\n**Cannot stand:** programming" in text_of(message)
        assert re.search(r"cats \d\d%", text_of(message))
        assert [attachment.filename for attachment in message.attachments] == ["taste.png"]
    assert "**+9**" in text_of(own) and "+9" not in text_of(shared)
    await club.set(private=True)
    assert (await taste(club, share=True)).ephemeral
    assert "private" in refusal_in(await club.ann.click(own, label="Share"))


async def test_a_suggestion_is_told_by_its_button_after_a_restart(club):
    await rate(club.app, club.ann.id, "animals", "work")
    profile = await taste(club)
    assert "because you like jokes about animals" in text_of(profile)
    await club.restart()
    button = custom_ids(profile)[1]
    first, second = [await club.ann.click(profile, custom_id=button) for _ in range(2)]
    assert joke_in(first.response) == button.partition("|")[2] != joke_in(second.response)
    assert first.ephemeral and joke_in(second.response) in jokes_of(club.home, "animals")


async def test_the_longest_names_fit_custom_ids(club):
    await restock(club, "x" * 40, prefix="own:" + "y" * 55)
    await rate(club.app, club.ann.id, "x" * 40, "work")
    profile = await taste(club)
    told = (await club.ann.click(profile, label="Tell me #1")).response
    why = (await club.ann.click(told, label="Why?")).response
    assert joke_in(told).startswith("own:yyy")
    assert max(len(id) for message in (profile, told, why) for id in custom_ids(message)) <= 100


async def test_a_clean_channel_names_nothing_bawdy_and_inflates_no_share(club):
    await restock(club, "bawdy humour", Tier.EDGY)
    await rate(club.app, club.ann.id, "bawdy-humour", "work")
    await club.app.preferences.change(str(club.ann.id), {"bawdy-humour": True})
    clean = await taste(club)
    assert not re.search("bawdy|edgy lot|Rascal", text_of(clean) + str(clean.components))
    assert re.search(r"everything else (9\d|100)%", text_of(clean))
    assert await offered(club, "bawdy") == []
    assert "bawdy" not in text_of((await club.ann.slash(club.general, "likes")).response)
    refusal = refusal_in(await club.ann.slash(club.general, "joke", about="bawdy humour"))
    assert "no jokes" in refusal and "bawdy" not in refusal

    await club.set(overrides={"own:7": Tier.CLEAN})
    assert await offered(club, "bawdy") == []
    await club.set(tier=Tier.EDGY)
    assert re.search(r"bawdy humour \d\d%", text_of(await taste(club)))


async def test_a_category_of_another_server_is_not_named(club):
    await restock(club, "our in-jokes", guild=club.guild.id + 1)
    assert await offered(club, "our") == []


async def test_a_server_takes_five_raters_and_gives_none_of_them_away(club):
    async def join(member, loved, guild=club.guild.id):
        await rate(club.app, member, loved, "work", guild)
        return text_of(await taste(club, server=True))

    for member, loved in enumerate(["animals", "animals", "science", "science"]):
        assert "takes 5 members" in await join(member, loved)
    assert "takes 5 members" in await join("elsewhere", "animals", club.guild.id + 1)
    five = await join(4, "lawyers")
    assert re.search(r"animals \d[05]%", five) and "science" in five and "lawyers" not in five
    assert await join(5, "animals") == five

    for member in "45":
        await club.app.privacy.forget(member)
    assert "takes 5 members" in text_of(await taste(club, server=True))


async def test_a_share_that_is_refused_shows_the_channel_nothing(club):
    reply = await club.ann.slash(club.general, "taste", server=True, share=True)
    assert reply.ephemeral
    assert "takes 5 members" in text_of(reply.response)


async def test_without_a_chart_the_shares_are_still_there(club):
    await rate(club.app, club.ann.id, "animals", "work")
    overwrite = {club.guild.default_role: discord.PermissionOverwrite(attach_files=False)}
    channel = club.guild.create_text_channel("plain", overwrites=overwrite)
    reply = (await club.ann.slash(channel, "taste")).response
    assert not reply.attachments and re.search(r"animals \d\d%", text_of(reply))


async def test_no_reply_waits_for_a_first_fit(club, monkeypatch):
    await rate(club.app, club.ann.id, "animals", "work")
    club.app.files.delete(saved_model(club.home, "taste"))
    model = club.app.fitted_tastes
    model.model, model.version = None, ""
    steps = Mock()
    steps.defer.side_effect, steps.fit.side_effect = (
        discord.InteractionResponse.defer,
        club.app.run_in_worker,
    )
    monkeypatch.setattr(discord.InteractionResponse, "defer", lambda *a, **k: steps.defer(*a, **k))
    club.app.run_in_worker = steps.fit
    assert "animals" in text_of(await taste(club))
    assert [call[0] for call in steps.mock_calls] == ["defer", "fit"]
