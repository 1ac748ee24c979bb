"""Jokes' texts, who has seen them, what they asked for, and where they were posted."""

import json
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from bot.db import members, meta
from bot.db.database import Database, Transaction, stream, writes
from bot.db.members import MEMBER
from bot.home import Address
from bot.tiers import Tier


@dataclass(frozen=True)
class StoredJoke:
    id: str
    text: str
    fidelity: int = 0
    tier: Tier | None = None
    categories: Sequence[str] = ()
    duplicate_of: str | None = None
    guild: int | None = None
    member: str | None = None


class Post(NamedTuple):
    message: int
    channel: int
    guild: int | None
    joke: str


@dataclass(frozen=True)
class History:
    """What a member has seen and said."""

    jokes: dict[str, float | None]  # oldest first, with their rating if they gave one
    preferences: dict[str, bool]  # by kind: True for a like, False for never

    @property
    def ratings(self) -> dict[str, float]:
        return {joke: score for joke, score in self.jokes.items() if score is not None}

    @property
    def likes(self) -> list[str]:
        return [kind for kind, liked in self.preferences.items() if liked]

    @property
    def nevers(self) -> list[str]:
        return [kind for kind, liked in self.preferences.items() if not liked]


async def put(tx: Transaction, jokes: Sequence[StoredJoke]) -> None:
    """Adds jokes or replaces them, but never a text with a poorer copy."""
    if not jokes:
        return
    first = await meta.next_number(tx, "jokes", len(jokes))
    authors = {author: await members.number(tx, author) for author in {j.member for j in jokes}}
    await tx.run_many(
        """INSERT INTO jokes
           VALUES (:id, :text, :fidelity, :tier, :categories, :duplicate_of, :guild, :member,
                   :position)
           ON CONFLICT (id) DO UPDATE
           SET text = excluded.text, fidelity = excluded.fidelity, tier = excluded.tier,
               categories = excluded.categories, duplicate_of = excluded.duplicate_of
           WHERE excluded.fidelity >= jokes.fidelity""",
        (
            vars(joke)
            | {
                "categories": json.dumps(joke.categories),
                "member": authors[joke.member],
                "position": position,
            }
            for position, joke in enumerate(jokes, first)
        ),
    )


@writes
async def save(tx: Transaction, jokes: Sequence[StoredJoke], removed: Collection[str] = ()) -> None:
    """A removed joke that anyone has met keeps its row, with no tier, so its id stays its own."""
    if removed:
        sql = "UPDATE jokes SET tier = NULL, duplicate_of = NULL WHERE id = :id"
        await tx.run_many(sql, ({"id": id} for id in removed))
        await tx.run_slow(
            """DELETE FROM jokes WHERE id LIKE 'own:%' AND tier IS NULL
               AND id NOT IN (SELECT joke FROM seen UNION SELECT joke FROM posts)""",
        )
        await meta.next_number(tx, "jokes")
    await put(tx, jokes)


def all_jokes(database: Address) -> list[StoredJoke]:
    rows = stream(
        database,
        """SELECT id, text, fidelity, tier, categories, duplicate_of, guild, account
           FROM jokes LEFT JOIN members USING (member) ORDER BY position""",
    )
    return [
        StoredJoke(id, text, fidelity, tier and Tier(tier), json.loads(categories), *rest)
        for id, text, fidelity, tier, categories, *rest in rows
    ]


async def history(db: Database, member: str) -> History:
    # As one row, because sqlite3 gives up the GIL for each, and a busy thread would keep it.
    ((jokes, preferences),) = await db.look_up(
        f"""SELECT json_group_object(joke, score),
                   (SELECT json_group_object(kind, liked) FROM preferences WHERE member = {MEMBER})
            FROM (SELECT joke, score FROM seen LEFT JOIN ratings USING (member, joke)
                  WHERE member = {MEMBER} ORDER BY seen.at) AS history""",
        member=member,
    )
    said = json.loads(preferences or "{}")
    return History(json.loads(jokes or "{}"), {kind: bool(liked) for kind, liked in said.items()})


@writes
async def prefer(tx: Transaction, member: str, changes: Mapping[str, bool | None]) -> None:
    number = await members.number(tx, member)
    for kind, liked in changes.items():
        key = {"member": number, "kind": kind}
        await tx.run("DELETE FROM preferences WHERE member = :member AND kind = :kind", **key)
        if liked is not None:
            sql = "INSERT INTO preferences VALUES (:member, :kind, :liked)"
            await tx.run(sql, **key, liked=int(liked))


async def audience(db: Database, joke: str) -> int:
    """How many members have seen one of a server's own jokes. The LIKE selects the index."""
    sql = "SELECT count(*) FROM seen WHERE joke = :joke AND joke LIKE 'member:%'"
    ((count,),) = await db.look_up(sql, joke=joke)
    return int(count)


async def record(
    db: Database, at: float, member: str | None, jokes: Iterable[str], post: Post | None
) -> None:
    """Mark jokes as seen by a member, and a message as one that takes ratings."""
    await db.write_soon(_record, (at, member, list(jokes), post))


async def _record(
    tx: Transaction, deliveries: list[tuple[float, str | None, list[str], Post | None]]
) -> list[None]:
    """Three statements however many there are, since each is a trip to a database server."""
    seen: list[dict[str, Any]] = []
    posts = []
    for at, member, jokes, post in deliveries:
        seen += [{"member": member, "joke": joke, "at": at} for joke in jokes if member]
        if post:
            posts.append(post._asdict() | {"at": at, "member": None if post.guild else member})
    await members.ensure(tx, {row["member"] for row in (*seen, *posts)} - {None})
    await tx.run_many(
        f"INSERT INTO seen VALUES ({MEMBER}, :joke, :at) ON CONFLICT DO NOTHING", seen
    )
    await tx.run_many(
        f"""INSERT INTO posts VALUES (:message, :channel, :guild, :joke, :at, {MEMBER})
            ON CONFLICT (message) DO UPDATE SET joke = excluded.joke""",
        posts,
    )
    return [None] * len(deliveries)


async def last_posted(db: Database, channel: int | None, count: int) -> list[str]:
    """A channel's latest jokes, oldest first."""
    rows = await db.look_up(
        "SELECT joke FROM posts WHERE channel = :channel ORDER BY message DESC LIMIT :count",
        channel=channel,
        count=count,
    )
    return [sys.intern(joke) for (joke,) in reversed(rows)]  # thousands of channels keep these


async def prune_posts(db: Database, before: float) -> None:
    """A few at a time, so that no other write waits long."""
    sql = """DELETE FROM posts WHERE at < :before
             AND message IN (SELECT message FROM posts ORDER BY message LIMIT 200)"""
    while await db.run(sql, before=before):
        pass
    await db.run("DELETE FROM unread_posts WHERE missed_until < :before", before=before)
