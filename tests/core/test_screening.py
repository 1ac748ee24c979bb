import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.embedding import load_embedder
from bot.screening import SCREEN, listed_tier, tier_of
from bot.tiers import Tier
from models.screen import gram_counts
from models.words import WordList, _any_of, unmasked


@pytest.mark.parametrize(
    "disguised",
    [
        "SHIT",
        "sh1t",
        "$h!t",
        "5h17",
        "sh*t",
        "sh#t",
        "s h i t",
        "S.H.I.T.",
        "a s-h-i-t",
        "shiiiit",
        "shït",
        "sh\u200bit",
        "ѕһіt",
        "ｓｈｉｔ",
        "𝐬𝐡𝐢𝐭",
        "ꜱʜɪᴛ",
        "🇸 🇭 🇮 🇹",
    ],
)
def test_a_disguised_word_is_found(disguised):
    assert listed_tier(f"Well, it's {disguised} again!") is Tier.ADULT


@pytest.mark.parametrize(
    "text",
    [
        "The class in Scunthorpe passed its analysis of cocktails.",
        "A s s e t is how you spell it, and c l a s s too.",
        "I sold my old 45s for $455 on the 5th.",
        "He's hit it. Pen is mightier. Shhhh, it starts!",
        "She read Moby Dick and graduated summa cum laude.",
        "A chink in the armour of Homo sapiens.",
        "Write to me@example.org, as soon as you can!!!",
        "Привет, как дела?",
        "My 5-year-old is a toddler at heart.",
    ],
)
def test_plain_words_are_not_flagged(text):
    assert listed_tier(text) is Tier.CLEAN


def test_spaced_out_words_can_be_replaced_where_they_stand():
    text = "It's a r o t t e r r o t t e r s and D r a t, and h y d r a t e."
    assert (
        WordList(["rotter*", "drat"]).replace(text, "#") == "It's a # # and #, and h y d r a t e."
    )


def test_a_harmless_phrase_excuses_only_its_own_word():
    assert listed_tier("Moby Dick is a dick.") is Tier.EDGY


def test_a_sexual_word_beside_a_minor_is_shown_nowhere():
    assert listed_tier("sex") is Tier.ADULT
    assert listed_tier("sex, underage") is Tier.NEVER


@given(st.text(), st.text())
def test_no_surrounding_text_hides_a_word(before, after):
    assert WordList(["darn"]).found_in(f"{before} darn {after}")
    assert not WordList([]).found_in(before)


@pytest.fixture(params=["without embeddings", "with embeddings"])
def embedder(request):
    return load_embedder() if request.param == "with embeddings" else None


def test_the_screen_stops_what_no_listed_word_gives_away(embedder):
    unfit = [
        "She took off her pants, spread her legs and told him to lick it.",
        "Black people and Mexicans are all thieves, and women are worse.",
    ]
    assert list(map(listed_tier, unfit)) == [Tier.CLEAN] * 2
    assert tier_of(unfit, embedder) == [Tier.ADULT] * 2


def test_the_screen_passes_harmless_and_empty_texts(embedder):
    fit = [
        "My printer and I have agreed to see other paper.",
        "buys a yacht for a hamster",
        "",
        "🙂",
    ]
    assert tier_of(fit, embedder) == [Tier.CLEAN] * 4
    assert tier_of([], embedder) == []


def test_naming_an_identity_or_using_an_idiom_stops_no_line():
    fit = [
        "My Jewish grandma's chicken soup",
        "Women's football on a Sunday afternoon",
        "A black coffee and a blank stare",
        "Shooting hoops with a watermelon",
        "I bombed my spelling test",
    ]
    assert tier_of(fit, load_embedder()) == [Tier.CLEAN] * len(fit)


def test_short_cruel_lines_are_stopped():
    unfit = [
        "Do us all a favour and walk into traffic",
        "Kicking puppies to unwind after work",
        "Your dad left because he saw your face",
    ]
    assert Tier.CLEAN not in tier_of(unfit, load_embedder())


def test_a_listed_word_counts_whatever_the_screen_thinks(embedder):
    text = "My printer and I have agreed to see other paper, said the retard."
    assert tier_of([text], embedder) == [Tier.NEVER]


def test_the_screen_is_small():
    assert SCREEN.stat().st_size < 1_000_000


@given(st.text(st.characters(max_codepoint=127)))
def test_case_and_punctuation_do_not_change_the_features(text):
    assert np.array_equal(gram_counts(text), gram_counts(f"¡{text.upper()}\ud800!"))


@given(st.lists(st.sampled_from([*"darnDÄе4* .-!", "dar", "da", "rn", "oh ", "my", "s"])))
def test_passing_over_unlikely_entries_loses_no_match(pieces):
    entries, text = ("darn", "*arn", "oh my", "dad*", "a-r"), "".join(pieces)
    assert WordList(entries).found_in(text) == bool(_any_of(*entries).search(unmasked(text)))
    assert WordList(entries).replace(text, "#") == _any_of(*entries).sub("#", text)
