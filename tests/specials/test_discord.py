import pytest
from discord import InteractionResponseType as Answer

from cogs.specials import Page, Search
from cogs.ui.items import names_in
from tests.club import custom_ids, text_of


def headings(message):
    return [field.name.split(". ", 1)[1] for field in message.embeds[0].fields]


async def choose(member, message, control, value=None):
    """Pick from one of the selects: `value`, or its first option."""
    (id,) = (id for id in custom_ids(message) if id.startswith(f"special:{control}"))
    menus = [row["components"][0] for row in message.components]
    options = next(menu["options"] for menu in menus if menu["custom_id"] == id)
    return await member.select(message, [value or options[0]["value"]], custom_id=id)


async def ask(club, description=None, member=None, **options):
    if description:
        options["description"] = description
    return (await (member or club.ann).slash(club.general, "special", **options)).response


async def test_pages_of_results_outlive_a_restart(club):
    reply = await club.ann.slash(club.general, "special", description="gentle, nothing political")
    first, fields = headings(reply.response), reply.response.embeds[0].fields
    assert reply.ephemeral
    assert len(first) == 3
    assert all("**Why:** Gentle" in f.value and "[Where to watch](" in f.value for f in fields)
    await club.restart()
    second = (await club.ann.click(reply.response, label="Next")).response
    assert len(set(first + headings(second))) == 6
    for label in ("Next", "Next", "Back to the top"):
        second = (await club.ann.click(second, label=label)).response
    assert headings(second) == first


async def test_the_reply_says_what_it_understood_and_a_tap_corrects_it(club):
    message = await ask(club, "filthy, nothing political, qwzx vbnmk")
    assert "**Looking for:** filthy · no politics" in text_of(message)
    assert "could not use “qwzx vbnmk”" in text_of(message)
    message = (await club.ann.click(message, label="✓ no politics")).response
    assert "politics" not in message.embeds[0].description
    await club.restart()
    message = (await club.ann.click(message, label="+ family-safe")).response
    assert "filthy · family-safe" in text_of(message)
    assert "explicit" not in text_of(message)
    assert all(len(id) <= 100 for id in custom_ids(message))


def test_controls_posted_before_there_were_switches_still_parse():
    assert Page.__discord_ui_compiled_template__.fullmatch("special:page:1:0:british:")
    assert Search.parse("1:0:british:") == Search(1, genre="british")


async def test_one_pick_is_shared_with_its_id(club):
    message = await ask(club, "deadpan")
    shared = (await club.ann.click(message, label="Share 2")).response
    assert [field.name for field in shared.embeds[0].fields] == headings(message)[1:2]
    assert names_in(shared.message) == names_in(message.message)[1:2]
    assert "similar to" in text_of((await choose(club.bob, shared, "like")).response).lower()


async def test_the_genre_select_filters_or_browses(club):
    for description in ("one-liners", None):
        message = (
            await choose(club.ann, await ask(club, description), "genre", "british")
        ).response
        fields = message.embeds[0].fields
        assert len(fields) == 3
        assert message.embeds[0].title.endswith("British and Australian")
        assert any("British and Australian" in field.value for field in fields)
        assert "Weak" not in fields[0].value


async def test_more_like_this_is_a_new_list_without_that_special(club):
    message = await ask(club, "Baby Cobra")
    more = (await choose(club.ann, message, "like")).response
    assert more.id != message.id
    assert headings(message)[0] not in headings(more)
    assert "to Baby Cobra" in text_of(more)


async def test_seen_it_hides_a_special_from_that_member_until_it_is_unmarked(club):
    message = await ask(club, "deadpan")
    top = headings(message)[0]
    assert top not in headings((await choose(club.ann, message, "seen")).response)
    assert top not in headings(await ask(club, "deadpan"))
    assert top in headings(await ask(club, "deadpan", club.bob))
    everything = await ask(club, "deadpan", include_seen=True)
    assert headings(everything)[0] == f"{top} ✓ seen"
    await choose(club.ann, everything, "seen")
    assert top in headings(await ask(club, "deadpan"))


async def test_nothing_is_kept_for_a_member_who_opted_out(club):
    club.app.consent.note(str(club.ann.id), 0, opted_out=True)
    reply = await choose(club.ann, await ask(club, "deadpan"), "seen")
    assert "opted out" in reply.followups[0].content
    assert not await club.app.db.read("SELECT * FROM specials_seen")


async def test_sharing_posts_the_list_but_not_what_was_typed(club):
    message = await ask(club, "@everyone shitty porn zzyzx")
    shared = await club.ann.click(message, label="Share with the channel")
    assert not shared.ephemeral
    assert [field.name for field in shared.response.embeds[0].fields] == headings(message)
    assert not any(word in text_of(shared.response) for word in ("@every", "shit", "porn", "zzyzx"))
    await club.set(private=True)
    assert "special:share" not in custom_ids(await ask(club, "deadpan"))


@pytest.mark.parametrize(
    ("description", "notice"),
    [("qwzx vbnmk", "these are guesses"), ("from the 60s, no swearing", "Nothing fits")],
)
async def test_a_poor_answer_is_called_that(club, description, notice):
    assert notice in text_of(await ask(club, description))


async def test_it_answers_without_the_embedding_model(club):
    club.app.embedding.embedder = None
    assert "**Why:** Musical" in text_of(await ask(club, "funny songs"))


async def test_only_the_search_that_loads_the_catalogue_is_deferred(club):
    first, second = [await club.ann.slash(club.general, "special") for _ in range(2)]
    answers = [r.json["type"] for r in club.env.http_requests if r.path.endswith("/callback")]
    assert answers == [Answer.deferred_channel_message.value, Answer.channel_message.value]
    assert second.ephemeral
    assert headings(first.response) == headings(second.response)
