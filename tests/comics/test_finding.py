import json
from pathlib import Path

import pytest

from bot.comics import bundle
from bot.comics.index import bundled_index
from bot.comics.service import HIDDEN_MATCH, MAX_QUERY, topics
from bot.errors import Refusal
from bot.tiers import Place, Tier

pytestmark = pytest.mark.once

CLEAN, ADULT = Place(), Place(Tier.ADULT)


@pytest.fixture
def comics(app, model):
    app.embedding.embedder = model
    return app.comics


async def nums(comics, query, place=CLEAN, count=1, topic=None):
    return [hit.comic.num for hit in (await comics.find(query, place, count, topic)).hits]


async def test_a_comic_is_found_however_it_is_asked_for(comics):
    ways = {
        327: ["327", " #327", "xkcd 327", "https://xkcd.com/327/", "<https://m.xkcd.com/327>"],
        927: ["comic 927", "xkcd number 927", "xkcd.com/927/#", "https://xkcd.com/927/?from=app"],
        936: ["https://www.explainxkcd.com/wiki/index.php?title=936"],
        303: ["Compiling", "the xkcd about compiling", "two people sword fight while a build runs"],
        1053: ["Lucky 10,000!", "the lucky 10000 one", "ten thuosand"],
        386: [
            "I can't. This is important.",
            "https://explainxkcd.com/wiki/index.php/386:_Duty_Calls",
        ],
        859: ["("],
        1190: ["time"],
    }
    for num, queries in ways.items():
        for query in queries:
            assert await nums(comics, query) == [num], query


async def test_famous_comics_come_first_for_what_people_call_them(comics):
    """These are model-written, without sight of the bundled nicknames."""
    lines = Path(__file__).with_name("called.tsv").read_text(encoding="utf-8").splitlines()[1:]
    cases = [line.split("\t") for line in lines]
    missed = [name for num, name in cases if await nums(comics, name, ADULT) != [int(num)]]
    assert len(missed) <= 1, missed


async def test_a_description_in_other_words_is_among_the_best(comics):
    query = "software that everything relies on, kept alive by one volunteer"
    assert 2347 in await nums(comics, query, count=5)


async def test_latest_and_random_may_be_asked_for_in_a_few_words(comics):
    assert await nums(comics, "The latest xkcd") == await nums(comics, "latest")
    assert len({(await nums(comics, "a random comic"))[0] for _ in range(3)}) > 1
    assert await nums(comics, "random number") == [221]


async def test_a_name_from_autocomplete_is_that_comic_and_a_lookalike_is_searched(comics):
    for comic in await comics.suggest("", CLEAN, 10_000):
        assert await nums(comics, f"{comic.num}: {comic.title}") == [comic.num]
    assert await nums(comics, "2016: sudo make me a sandwich") == [149]


async def test_a_mild_oath_or_a_strong_alt_text_does_not_hide_a_drawing(comics):
    hits = await comics.still_shown([378, 806, 150, 1098, 399, 435, 505], CLEAN)
    assert [hit.alt_allowed for hit in hits] == [True] * 5 + [False] * 2


@pytest.mark.parametrize("query", ["free speech", "showing you the door", "I hate printers"])
async def test_whatever_stands_in_for_a_hidden_match_is_a_substitute(comics, query):
    hidden, shown = [await comics.find(query, place, 3) for place in (CLEAN, ADULT)]
    assert (hidden.withheld, shown.withheld) == (HIDDEN_MATCH, "")
    assert [hit.substitute for hit in hidden.hits + shown.hits] == [True] * 3 + [False] * 3


async def test_a_match_is_called_hidden_only_if_it_is_on_the_topic(comics):
    blocking = Place(Tier.ADULT, overrides={"xkcd:327": Tier.NEVER})
    assert (await comics.find("bobby tables", blocking, topic="computers")).withheld
    assert not (await comics.find("bobby tables", blocking, topic="food")).withheld


async def test_a_number_that_is_also_a_title_brings_both(comics):
    assert await nums(comics, "2038", count=5) == [2038, 607]


async def test_words_alone_serve_until_the_model_is_there(app):
    assert await nums(app.comics, "sanitize database inputs school") == [327]


async def test_random_can_draw_every_comic_that_is_shown_and_no_other(comics):
    drawn = await nums(comics, "random", ADULT, count=10_000)
    assert sorted(drawn) == [
        num for num, tiers in bundle.tiers().items() if Tier.NEVER not in tiers
    ]
    assert 404 not in drawn


@pytest.mark.parametrize("tier", [Tier.CLEAN, Tier.EDGY, Tier.ADULT])
async def test_no_path_passes_the_tier(comics, tier):
    place, every = Place(tier), 10_000
    hits = await comics.similar(55, place, every)
    hits += await comics.still_shown(range(every), place)
    for query in ("sex", "latest", "random"):
        hits += (await comics.find(query, place, every)).hits
    suggested = {comic.num for comic in await comics.suggest("", place, every)}
    assert suggested == {hit.comic.num for hit in hits}
    for hit in hits:
        drawing, alt = bundle.tiers()[hit.comic.num]
        assert place.shows(drawing)
        assert hit.alt_allowed == place.shows(alt)


async def test_a_server_can_block_or_admit_a_comic_but_not_a_banned_one(comics):
    banned = next(num for num, tiers in bundle.tiers().items() if Tier.NEVER in tiers)
    own = {"xkcd:327": Tier.NEVER, "xkcd:1357": Tier.CLEAN, f"xkcd:{banned}": Tier.CLEAN}
    place = Place(overrides=own | {"jester:1": Tier.NEVER})
    assert await nums(comics, "bobby tables", place) != [327]
    assert await nums(comics, "free speech", place) == [1357] != await nums(comics, "free speech")
    assert banned not in await nums(comics, "random", place, 10_000)


@pytest.mark.parametrize("tier", [Tier.CLEAN, Tier.EDGY, Tier.ADULT])
@pytest.mark.parametrize("override", [Tier.CLEAN, Tier.EDGY])
async def test_re_tiering_a_clean_drawing_does_not_let_its_alt_text_out(comics, tier, override):
    spared = [n for n, (drawing, alt) in bundle.tiers().items() if drawing is Tier.CLEAN != alt]
    place = Place(tier, overrides={f"xkcd:{num}": override for num in spared})
    hits = await comics.still_shown(spared, place)
    assert len(hits) == len(spared) * Place(tier).shows(override)
    for hit in hits:
        assert hit.alt_allowed == Place(tier).shows(bundle.tiers()[hit.comic.num].alt)


async def test_a_famous_comic_is_found_by_the_occasion_for_it(comics):
    assert await nums(comics, "so much for patient gamers saving money") == [606]


async def test_a_topic_narrows_search_latest_and_random(comics):
    for query in ("a cat", "latest", "random"):
        found = await comics.find(query, CLEAN, 10, " Physics ")
        assert ["physics" in hit.topics for hit in found.hits] == [True] * 10


async def test_any_description_gets_topics(comics):
    assert (await comics.about("a senator campaigns for re-election", CLEAN))[0] == "politics"
    assert (await comics.about("baking bread for dinner", CLEAN))[0] == "food"
    assert await comics.about("bobby tables", CLEAN) == await comics.about("hello", CLEAN) == []


async def test_odd_queries_get_an_answer_and_long_ones_a_refusal(comics):
    for query in ("🙂", "the", "\x00", "'; DROP TABLE comics;--", "²", "9" * 31, "a " * 1999):
        assert len(await nums(comics, query, count=3)) == 3
    with pytest.raises(Refusal, match="4,000 characters"):
        await nums(comics, "a" * (MAX_QUERY + 1))


async def test_what_people_wrote_beside_a_link_finds_the_comic(comics, shared_data):
    lines = (shared_data / "eval" / "xkcd_queries.jsonl").read_bytes().splitlines()
    cases = [case for case in map(json.loads, lines) if case["num"] % 2 == 0]
    found = [case["num"] in await nums(comics, case["query"], ADULT, 5) for case in cases]
    assert sum(found) / len(found) > 0.45


def test_the_bundle_is_whole_and_small():
    entries = bundled_index().entries
    numbers = [entry.comic.num for entry in entries]
    assert numbers == sorted(bundle.tiers()) == sorted(set(range(1, numbers[-1] + 1)) - {404})
    assert bundle.nicknames().keys() <= set(numbers)
    assert {topic for entry in entries for topic in entry.topics} == set(topics(ADULT))
    assert all(entry.topics and entry.comic.title for entry in entries)
    assert sum(path.stat().st_size for path in bundle.DATA.iterdir()) < 8_000_000
