"""Which database, and which shards."""

import asyncio
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import Refusal
from bot.home import BAD_URL, Url
from bot.shards import MOST, OURS, Shards

PLACE = "db.test:5432/jokes"
guilds = st.integers(0, 2**63 - 1)
# Whatever part of one is shown, a § is shown with it.
passwords = st.lists(st.sampled_from("@/?#:%&=[] \n'é5a"), max_size=6).map(
    lambda characters: "§".join(["", *characters, ""])
)


@st.composite
def ranges(draw):
    """Those of some processes that together have every shard."""
    total = draw(st.integers(1, MOST))
    firsts = sorted({0} | draw(st.sets(st.integers(0, total - 1), max_size=5)))
    return [Shards(a, b - 1, total) for a, b in zip(firsts, [*firsts[1:], total], strict=True)]


@given(ranges(), guilds)
def test_a_server_belongs_to_the_one_process_that_discord_sends_it_to(processes, guild):
    (owner,) = (shards for shards in processes if shards.has(guild))
    assert (guild >> 22) % owner.total in owner.ids
    assert [shards for shards in processes if shards.has(None)] == processes[:1]
    assert sum(shards.share for shards in processes) == pytest.approx(1)


@given(st.integers(0, 20), st.integers(0, 20), st.integers(1, 20))
def test_a_range_is_read_as_written_or_refused(first, last, total):
    text = f" {first} - {last}" if first != last else str(first)
    if first <= last < total:
        assert list(Shards.read(text, total).ids) == list(range(first, last + 1))
    else:
        with pytest.raises(Refusal, match=f"within 0-{total - 1}"):
            Shards.read(text, total)


@pytest.mark.parametrize("text", ["", "-1", "1-", "0,1", "0-1-2", "all", "1.0", "9" * 5000])
def test_what_is_not_a_range_is_refused_with_an_example(text):
    with pytest.raises(Refusal, match="such as"):
        Shards.read(text, 4)


async def test_the_database_agrees_on_whose_a_server_is(app):
    ids = [None, 1, 2**63 - 1, *(10**18 + n * 3_000_001 for n in range(30))]
    sql = "INSERT INTO posts VALUES (:n, 1, :guild, 'starter:1', 0, NULL)"
    await asyncio.gather(*(app.db.run(sql, n=n, guild=id) for n, id in enumerate(ids)))
    for shards in Shards(0, 0, 1), Shards(0, 1, 5), Shards(2, 4, 5), Shards(7, MOST - 1, MOST):
        ours = await app.db.read(f"SELECT guild FROM posts WHERE {OURS}", **shards._asdict())
        assert {guild for (guild,) in ours} == set(filter(shards.has, ids))


@given(passwords, st.sampled_from(["postgres", "postgresql"]))
def test_an_escaped_password_is_passed_on_and_never_shown(password, scheme):
    escaped = quote(password, safe="")
    for text in f"{scheme}://me:{escaped}@{PLACE}", f"{scheme}://{PLACE}?password={escaped}":
        url = Url.read(text)
        assert (url.secret, str(url), escaped in repr(url)) == (text, PLACE, False)


@given(passwords, st.sampled_from(["", "?sslmode=require"]))
def test_an_unescaped_password_is_taken_whole_or_refused_and_never_shown(password, options):
    try:
        url = Url.read(f"postgresql://me:{password}@{PLACE}{options}")
    except Refusal as refusal:
        assert str(refusal) == BAD_URL
        assert {*password} & {*"@/?#"}
    else:
        assert (str(url), "§" in repr(url)) == (PLACE, False)
