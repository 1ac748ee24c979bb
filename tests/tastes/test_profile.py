import random

import pytest

from bot.tastes.card import draw_profile
from bot.tiers import Place
from tests.ratings.crowd import rate_all
from tests.tastes.audience import jokes_of, rate

pytestmark = pytest.mark.once

STARTERS = [f"starter:{n}" for n in range(1, 200)]


async def test_random_raters_get_no_confident_profile(app):
    rng, members = random.Random(0), [str(n) for n in range(40)]
    ratings = [(m, j, rng.randint(-10, 10)) for m in members for j in rng.sample(STARTERS, 20)]
    await rate_all(app, ratings)
    profiles = [await app.tastes.profile(member, Place()) for member in members]
    assert sum(bool(one.title or one.confident or one.loves) for one in profiles) <= 2


async def test_a_dislike_is_named_and_never_suggested_unless_they_say_otherwise(app):
    sport = jokes_of(app.home, "sport")
    others = [id for id in STARTERS[::9] if id not in sport]
    await rate_all(app, [*(("1", id, -9) for id in sport[:5]), *(("1", id, 2) for id in others)])
    profile = await app.tastes.profile("1", Place())
    assert (profile.title, profile.dislikes) == ("Discerning Critic", ["sport"])
    assert len({one.joke.id for one in profile.suggestions} - set(sport)) == 3
    await app.preferences.change("1", {"sport": True})
    profile = await app.tastes.profile("1", Place())
    assert (profile.loves, profile.dislikes) == (["sport"], [])


async def test_the_card_shows_a_name_without_what_the_typeface_lacks(app):
    await rate(app, "1", "cats", "work")
    profile = await app.tastes.profile("1", Place())

    def card(name):
        return draw_profile(profile, name)

    assert card("𝓩𝓸ë 🎉") == card("Zoë") != card("Zoe")
    assert card("猫") == card("") != card("W" * 100)
