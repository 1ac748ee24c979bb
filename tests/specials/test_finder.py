from collections import Counter
from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.specials import bundle
from tools.special_requests import written


@pytest.fixture(scope="module")
def finder():
    return bundle.finder()


@pytest.fixture(params=["with the model", "by words alone"])
def find(request, finder):
    model = request.getfixturevalue("embedder") if request.param == "with the model" else None
    return lambda text, count=10, **options: [
        pick.special for pick in finder.find(text, model, count, **options).picks
    ]


def rules_nothing_out(finder, text, embedder=None):
    return not any(one.firm for one in finder.find(text, embedder).understood)


def mean(specials, facet):
    return sum(special.facet(facet) for special in specials) / len(specials)


@pytest.mark.parametrize(
    ("text", "facet", "ceiling"),
    [
        ("angry rants, no swearing", "swearing", 0),
        ("Chris Rock without the f-bombs", "swearing", 0),
        ("We don’t care for cursing.", "swearing", 0),
        ("dark, but swearing is a dealbreaker", "swearing", 0),
        ("no swaering", "swearing", 0),
        ("food, keep it PG", "swearing", 0.4),
        ("smart and politics-free", "political", 2),
        ("British, no sex, religion or politics", "political", 2),
        ("swearing is fine but nothing political", "political", 2),
        ("I'm tired of politics", "political", 2),
        ("don't give me anything depressing", "dark", 4),
        ("edgy but not too dark", "dark", 6),
        ("nothing that would upset my grandma", "filthy", 3),
        ("nothing I can't watch with my kids", "swearing", 0.4),
        ("nothing racist", "slurs", 0),
        ("swearing ok slurs not", "slurs", 0),
        ("grandma is 88 and hates cursing", "swearing", 0),
        ("dry, not American", "country:US", 0),
        ("hold the raunch", "filthy", 3),
        ("dark is fine, dirty isn't", "filthy", 3),
        ("rants, though songs I can't stand", "musical", 2),
        ("swearing and politics are off the table", "swearing", 0),
        ("watching with my 10 year old", "swearing", 0.4),
        (
            "A long, rambling hour of tales from the road, told with no swearing at all",
            "swearing",
            0,
        ),
    ],
)
def test_what_is_ruled_out_appears_nowhere_in_the_list(find, text, facet, ceiling):
    specials = find(text, 1000)
    assert specials
    assert all(special.facet(facet) <= ceiling for special in specials)


@pytest.mark.parametrize(
    ("text", "facet", "ceiling"),
    [
        ("profanity would get me thrown out of the staff room", "swearing", 0),
        ("I've reached my lifetime quota of political jokes", "political", 2),
        ("dark humour that tiptoes past politics", "political", 2),
        ("if anyone picks up a guitar I'm leaving", "musical", 2),
    ],
)
def test_a_refusal_in_unlisted_words_is_found_by_meaning(finder, embedder, text, facet, ceiling):
    assert (
        max(pick.special.facet(facet) for pick in finder.find(text, embedder, 1000).picks)
        <= ceiling
    )


@pytest.mark.parametrize(
    "text",
    [
        "I can't stop laughing at filthy jokes",
        "sex stories that make you wince",
        "I'm so pissed off at everything",
        "someone who swears like my uncle",
        "nothing beats a good rant",
        "With no filter and without apology, one who never holds back takes on sex and politics.",
        "She has no kids, no husband and no regrets, and is not afraid to talk about death.",
    ],
)
def test_a_preference_or_a_blurb_that_sounds_negative_rules_nothing_out(finder, embedder, text):
    assert rules_nothing_out(finder, text)
    assert rules_nothing_out(finder, text, embedder)


def test_slips_of_the_finger_are_mended(find):
    assert find("wholsome, about marrage")[0] in find("wholesome, about marriage")
    assert {one.country for one in find("a storry teller, britsh")} == {"GB"}


REQUESTS = [text for text, _ in written()]
moods = st.sampled_from(REQUESTS)


@given(moods, st.sampled_from(["{}, no swearing", "no swearing. {}", "{} but without cursing"]))
def test_no_preference_outweighs_no_swearing(finder, mood, template):
    picks = finder.find(template.format(mood), None).picks
    assert all(pick.special.facet("swearing") == 0 for pick in picks)


@pytest.mark.parametrize(
    ("text", "facet"),
    [
        ("I don't mind swearing, just make it dark", "dark"),
        ("nothing is off limits", "provocative"),
        ("no politics just one-liners", "style:one-liners"),
        ("non-political British comedy", "country:GB"),
        ("nothing is too dark for me", "dark"),
        ("funny songs", "musical"),
    ],
)
def test_a_preference_is_met(find, finder, text, facet):
    everyone = finder.catalogue.facet(facet)
    assert mean(find(text, 5), facet) > np.nanmean(everyone) + np.nanstd(everyone)


def test_being_sad_is_not_asking_for_something_sad(find):
    assert mean(find("I'm sad", 5), "warm") > 7
    assert mean(find("I'm feeling a bit sad"), "dark") + 2 < mean(find("something sad"), "dark")


def test_wording_that_is_not_in_the_phrasebook_is_understood(finder, embedder):
    def average(text, facet):
        return mean([pick.special for pick in finder.find(text, embedder, 5).picks], facet)

    assert average("my whole afternoon was a disaster and I could weep", "warm") > 6.5
    assert average("lots of hollering and leaping about", "energy") > 7


@pytest.mark.parametrize(
    ("text", "heading"),
    [
        ("jon mulany", "John Mulaney"),
        ("dave chapel", "Dave Chappelle"),
        ("louis ck", "Louis C.K."),
        ("something by Seinfeld", "Jerry Seinfeld"),
        ("nannette", "Nanette"),
        ("never scared", "Never Scared"),
        ("chappel sticks and stones", "Sticks & Stones"),
        ("kid gorgous", "Kid Gorgeous at Radio City"),
    ],
)
def test_names_are_found_however_spelt(find, text, heading):
    first = find(text)[0]
    assert heading in (first.comedian, first.title)


def test_like_a_comedian_brings_others_of_the_kind(find):
    comedians = [special.comedian for special in find("like Jim Gaffigan")]
    assert "Jim Gaffigan" not in comedians
    assert {"Brian Regan", "Nate Bargatze"} <= set(comedians)


def test_a_reminder_of_someone_is_no_refusal(finder, embedder):
    assert (
        finder.find("reminds me of maria bamfort", embedder).understood[0].label
        == "like Maria Bamford"
    )


def test_an_ordinary_word_is_not_taken_for_a_name(finder):
    for text in ("rock music and white wine", "a stand-up comedian, mostly stories, for Emily"):
        assert not any(one.name for one in finder.find(text, None).understood)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [("the 80's", 1980, 1989), ("before 2000", 0, 1999), ("angry, 2020 onwards", 2020, 9999)],
)
def test_years(find, text, first, last):
    years = [special.year for special in find(text, 1000)]
    assert first <= min(years) <= max(years) <= last


def test_a_decade_can_be_a_subject_or_an_age(find):
    assert max(special.year for special in find("growing up in the 80s")) > 2000
    assert len(find("dating in your 30s")) == 10


def test_a_refused_subject_is_left_out(find):
    assert not any("Trump" in " ".join(one.subjects) for one in find("political, no Trump", 1000))


def test_a_list_is_varied_unless_one_comedian_is_asked_for(find):
    assert max(Counter(one.comedian for one in find("angry rants about religion")).values()) <= 3
    assert {one.comedian for one in find("George Carlin")} == {"George Carlin"}


def test_more_like_this_keeps_the_refusals(find):
    id = find("Bill Burr")[0].id
    assert all(one.facet("swearing") == 0 for one in find("no swearing", like=id))
    assert id not in [one.id for one in find("", like=id)]


def test_only_what_is_not_understood_is_weak(finder, embedder):
    for text in ("asdfgh qwrtz", "🙂", "lattice chromodynamics"):
        assert all(pick.weak for pick in finder.find(text, embedder).picks)
    for text in ("", "something funny", "gentle", "parenting", "no swearing", "like Ali Wong"):
        assert not finder.find(text, embedder).picks[0].weak


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("toddler in the room", "family-safe"),
        ("my niece and nephew are over", "family-safe"),
        ("something filthy, my 14 year old won't mind", "family-safe"),
        ("jokes about dogs to watch with my kids", "family-safe"),
        ("the kids are not asleep yet", "family-safe"),
        ("Grandchildren will be present throughout the whole of the long evening.", "family-safe"),
        ("its my custody weekend and the boys want standup", "family-safe"),
        ("the girls want something funny", "family-safe"),
        ("coaching u12 soccer, need something for the bus", "family-safe"),
        ("my parents are in the room", "safe in company"),
        ("dark stuff, but a colleague shares my screen", "safe in company"),
    ],
)
def test_a_hint_of_company_applies_a_ceiling(find, finder, text, label):
    assert label in [one.label for one in finder.find(text, None).understood]
    assert all(one.facet("swearing") <= 1.5 >= one.facet("sex") for one in find(text, 2000))


@given(moods, st.sampled_from(["{}. my kids are here", "toddler in the room, {}"]))
def test_no_preference_outweighs_children(finder, mood, template):
    picks = finder.find(template.format(mood), None).picks
    assert all(pick.special.facet("swearing") <= 0.4 for pick in picks)


@pytest.mark.parametrize(
    "text", ["jokes about raising kids", "the kids are finally asleep", "beers with the boys"]
)
def test_children_as_a_subject_or_out_of_earshot_rule_nothing_out(finder, embedder, text):
    assert rules_nothing_out(finder, text)
    assert rules_nothing_out(finder, text, embedder)


@pytest.mark.parametrize("text", ["clean", "no swearing", "no slurs", "no sex", "not too dirty"])
def test_a_special_without_a_transcript_is_not_clean_on_a_guess(find, text):
    assert all(one.transcribed or one.language in ("clean", "all ages") for one in find(text, 2000))


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("a female anthony jeselnik", lambda one: one.woman),
        ("black women comedians", lambda one: one.woman and "black" in one.background),
        ("aussie or irish", lambda one: one.country in ("AU", "IE")),
        ("only have 30 mins", lambda one: one.minutes <= 30),
        ("nothing over an hour", lambda one: one.minutes <= 60),
        ("at least an hour and a half", lambda one: one.minutes >= 90),
        ("dry, not on netflix", lambda one: "netflix" not in (one.platform, *one.listed)),
        ("I only have HBO", lambda one: "hbo" in (one.platform, *one.listed)),
        ("nothing before 2010", lambda one: one.year >= 2010),
        ("early 2000s", lambda one: 2000 <= one.year <= 2004),
        ("from the last 30 years", lambda one: one.year >= date.today().year - 30),
        ("free on youtube", lambda one: one.platform == "youtube"),
        ("no men", lambda one: not one.facet("man")),
        ("lesbian comic", lambda one: "lesbian" in one.background),
        ("gay guy, bitchy", lambda one: "gay" in one.background),
        ("scottish or irish", lambda one: "scottish" in one.background or one.country == "IE"),
        ("carlin vibes but still alive", lambda one: one.living),
        ("female comedian i can watch with my tween", lambda one: one.woman),
        ("aussie musical comedy, short", lambda one: one.country == "AU"),
        ("edgy but no trans jokes", lambda one: one.facet("topic:trans people") == 0),
        ("no rape jokes or suicide stuff", lambda one: one.facet("topic:suicide") == 0),
        ("swearing is fine but no racial stuff", lambda one: one.facet("slurs") == 0),
        ("anyone but chappelle", lambda one: one.comedian != "Dave Chappelle"),
    ],
)
def test_facts_that_are_asked_for_hold_for_the_whole_list(find, text, holds):
    specials = find(text, 2000)
    assert specials
    assert all(map(holds, specials))


def test_company_leaves_the_rest_of_its_clause_to_be_read(finder):
    labels = {one.label for one in finder.find("british puns for my kids", None).understood}
    assert labels == {"British", "full of wordplay", "family-safe"}


def test_a_missing_comedian_is_named_and_stood_in_for(finder):
    result = finder.find("something by don rickles", None)
    assert result.missing == ["Don Rickles"]
    assert result.picks[0].special.tone["provocative"] >= 6
    assert finder.find("like Jeff Quibbleton", None).missing == ["Jeff Quibbleton"]


def test_neither_who_the_comedian_is_nor_a_ceiling_is_given_up(finder):
    result = finder.find("a welsh comic for my kids", None)
    assert not result.picks
    assert {one.label for one in result.switches if one.on} == {"Welsh", "family-safe"}


def test_a_guessed_length_is_given_up_before_stated_years(finder):
    result = finder.find("a short one by a woman from 1988", None)
    assert [one.label for one in result.given_up] == ["up to 45 min"]
    assert {pick.special.year for pick in result.picks} == {1988}


def test_a_list_is_not_padded_with_misses(finder):
    picks = finder.find("british woman, dry, on netflix", None).picks
    assert 0 < len(picks) < 10
    assert not any(pick.weak for pick in picks)


@pytest.mark.parametrize("text", ["nobody who's been cancelled or accused", "with subtitles"])
def test_what_the_catalogue_does_not_record_is_named_as_unused(finder, embedder, text):
    result = finder.find(text, embedder)
    assert result.unused
    assert not result.understood


def test_having_seen_all_of_someone_asks_for_the_like(finder):
    result = finder.find("i've seen all of james acaster, who else", None)
    assert [one.label for one in result.understood] == ["like James Acaster"]


def test_a_half_remembered_bit_is_found(find):
    assert "John Mulaney" in [
        one.comedian for one in find("the one with the horse in the hospital", 3)
    ]


def test_someone_mentioned_in_a_blurb_does_not_narrow_the_list(find, finder):
    blurb = "He looks back on fame, travel and the day that he met Chris Rock."
    assert len(find(blurb, 2000)) == len(finder.catalogue)


def test_the_latest_is_the_latest_of_that_comedian(find):
    assert find("george carlin's latest")[0].year == max(one.year for one in find("Carlin", 14))


def test_a_list_of_a_thousand_refusals_is_read(finder):
    assert finder.find("no " + "x," * 998, None).picks


small_words = st.sampled_from(
    [*REQUESTS, *[",", ".", "1990s", "not 2001", "Bill Burr", "30 mins", "irish", "on hbo"] * 400]
)


@settings(max_examples=60)
@given(st.text(max_size=40) | st.lists(small_words, max_size=8).map(" ".join))
def test_any_text_gets_a_list_without_repeats(finder, text):
    ids = [pick.special.id for pick in finder.find(text, None).picks]
    assert len(ids) == len(set(ids)) <= 10
