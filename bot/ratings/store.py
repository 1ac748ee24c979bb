"""What members have said about jokes, the ratings that follow, and the posts to be read back."""

from asyncio import Future
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import Any, NamedTuple

from bot.db import members, meta
from bot.db.database import Database, Transaction, stream, writes
from bot.db.members import MEMBER
from bot.home import Address
from bot.ratings import rules
from bot.ratings.rules import Input, Rating
from bot.ratings.scale import Mark
from bot.shards import OURS, Shards

_KEY = "member = :member AND joke = :joke"
_INPUTS = """
    SELECT m.member, message, emoji, burst, kind, score, guild, at FROM members m
    LEFT JOIN rating_inputs i ON i.member = m.member AND joke = :joke WHERE account = :account"""
_DROP_INPUT = f"""
    DELETE FROM rating_inputs
    WHERE {_KEY} AND message = :message AND emoji = :emoji AND burst = :burst"""
_ADD_INPUT = """
    INSERT INTO rating_inputs
    VALUES (:member, :joke, :message, :emoji, :burst, :kind, :score, :guild, :at)"""
_SEE = "INSERT INTO seen VALUES (:member, :joke, :at) ON CONFLICT DO NOTHING"
_DROP_RATING = f"DELETE FROM ratings WHERE {_KEY}"
_ADD_RATING = "INSERT INTO ratings VALUES (:member, :joke, :guild, :score, :at)"
_DROP_PUBLIC = f"DELETE FROM public_ratings WHERE guild = :guild AND {_KEY}"
_ADD_PUBLIC = "INSERT INTO public_ratings VALUES (:guild, :member, :joke, :score, :at)"
_IN_ORDER = (_DROP_INPUT, _ADD_INPUT, _SEE, _DROP_RATING, _ADD_RATING, _DROP_PUBLIC, _ADD_PUBLIC)


class Edit(NamedTuple):
    member: str
    joke: str
    change: Callable[[list[Input]], list[Input]]


class Reaction(NamedTuple):
    member: str
    emoji: str
    burst: bool = False


class Unread(NamedTuple):
    message: int
    channel: int
    posted_at: float
    missed_until: float


async def _apply(tx: Transaction, edits: list[Edit]) -> list[None]:
    """The one way to change ratings: change their inputs, and store what follows from those."""
    numbers: dict[str, int] = {}
    before: dict[tuple[str, str], list[Input]] = {}
    after: dict[tuple[str, str], list[Input]] = {}
    for account, joke, change in edits:
        if (key := (account, joke)) not in after:
            if stored := await tx.fetch(_INPUTS, account=account, joke=joke):
                numbers[account] = stored[0][0]
            before[key] = after[key] = [Input(*row[1:]) for row in stored if row[1] is not None]
        after[key] = change(after[key])
    if new := {key[0] for key, inputs in after.items() if inputs and key[0] not in numbers}:
        numbers |= await members.add(tx, new)

    rows: dict[str, list[dict[str, Any]]] = {sql: [] for sql in _IN_ORDER}
    for (account, joke), inputs in after.items():
        for sql, row in _differences(before[account, joke], inputs):
            rows[sql].append(dict(row._asdict(), member=numbers[account], joke=joke))
    for sql in _IN_ORDER:
        await tx.run_many(sql, rows[sql])
    if changes := max(len(rows[_ADD_RATING]), len(rows[_DROP_RATING])):
        await meta.count(tx, "ratings", changes)
    return [None] * len(edits)


def _differences(before: list[Input], after: list[Input]) -> list[tuple[str, Input | Rating]]:
    steps: list[tuple[str, Input | Rating]] = [(_DROP_INPUT, x) for x in before if x not in after]
    steps += [(_ADD_INPUT, one) for one in after if one not in before]
    if after and not before:
        steps.append((_SEE, after[0]))
    if (old := rules.latest(before)) != (new := rules.latest(after)):
        steps += [(sql, one) for sql, one in ((_DROP_RATING, old), (_ADD_RATING, new)) if one]
    if (was := rules.public(before)) != (now := rules.public(after)):
        steps += [(_DROP_PUBLIC, one) for one in was - now]
        steps += [(_ADD_PUBLIC, one) for one in now - was]
    return steps


def rate(
    db: Database, member: str, joke: str, guild: int | None, score: float, at: float
) -> Future[None]:
    new = Input(rules.DIRECT, "", 0, "direct", score, guild, at)
    return db.write_item(_apply, Edit(member, joke, partial(rules.with_live, new=new)))


def withdraw(db: Database, member: str, joke: str) -> Future[None]:
    return db.write_item(_apply, Edit(member, joke, rules.withdrawn))


def react(db: Database, message: int, reaction: Reaction, mark: Mark, at: float) -> Future[bool]:
    """False if the message is not on record as a joke."""
    return db.write_item(_react, (message, reaction, mark, at))


async def _react(tx: Transaction, events: list[tuple[int, Reaction, Mark, float]]) -> list[bool]:
    edits = [await _adding(tx, *event, rules.with_live) for event in events]
    await _apply(tx, [edit for edit in edits if edit])
    return [edit is not None for edit in edits]


@writes
async def unreact(tx: Transaction, message: int, reaction: Reaction) -> None:
    await _apply(tx, await _removing(tx, message, reaction))


@writes
async def clear(tx: Transaction, message: int, emoji: str | None) -> None:
    change = partial(rules.cleared, message=message, emoji=[emoji] if emoji else None)
    await _apply(tx, [Edit(*held, change) for held in await _holders(tx, message)])


@writes
async def settle(
    tx: Transaction,
    post: Unread,
    found: Collection[tuple[Reaction, Mark, float]],
    taken_back: Collection[Reaction],
    cleared: Collection[Reaction],
) -> None:
    """Store what a read-back found on a message. If there was a login since, it is read again."""
    sql = "DELETE FROM unread_posts WHERE message = :message AND missed_until = :missed_until"
    if not await tx.run(sql, **post._asdict()):
        return
    edits: list[Edit] = []
    for member in {reaction.member for reaction in cleared}:
        emoji = {reaction.emoji for reaction in cleared if reaction.member == member}
        change = partial(rules.cleared, message=post.message, emoji=emoji)
        edits += [Edit(*held, change) for held in await _holders(tx, post.message, member)]
    for reaction in taken_back:
        edits += await _removing(tx, post.message, reaction)
    edits += filter(
        None, [await _adding(tx, post.message, *one, rules.with_found) for one in found]
    )
    await _apply(tx, edits)


async def held(db: Database, message: int) -> set[Reaction]:
    rows = await db.read(
        """SELECT account, emoji, burst FROM rating_inputs JOIN members USING (member)
           WHERE message = :message AND message > 0 AND emoji != ''""",
        message=message,
    )
    return {Reaction(member, emoji, bool(burst)) for member, emoji, burst in rows}


async def recent_posts(db: Database, since: float, shards: Shards) -> list[int]:
    # Message ids grow with time, so the inner scan runs backwards and stops at the first old post.
    rows = await db.read(
        f"""SELECT message FROM posts WHERE {OURS} AND message > coalesce(
                (SELECT message FROM posts WHERE at < :since ORDER BY message DESC LIMIT 1), 0)""",
        since=since,
        **shards._asdict(),
    )
    return [message for (message,) in rows]


@writes
async def mark_unread(tx: Transaction, messages: Collection[int], missed_until: float) -> None:
    """A post that is still unread keeps its turn, so that another login does not start over."""
    await tx.run_many(
        """INSERT INTO unread_posts VALUES (:message, :until, :until)
           ON CONFLICT (message) DO UPDATE SET missed_until = excluded.missed_until""",
        ({"message": message, "until": missed_until} for message in messages),
    )


async def read_first(db: Database, joke: str) -> None:
    await db.run(
        """UPDATE unread_posts SET turn = 0
           WHERE (SELECT joke FROM posts WHERE posts.message = unread_posts.message) = :joke""",
        joke=joke,
    )


async def unread(db: Database, shards: Shards) -> list[Unread]:
    rows = await db.read(
        f"""SELECT message, channel, at, missed_until FROM unread_posts JOIN posts USING (message)
            WHERE {OURS} ORDER BY turn, message DESC""",
        **shards._asdict(),
    )
    return list(map(Unread._make, rows))


async def rated_in(db: Database, guild: int) -> list[tuple[str, str]]:
    """The member and the joke, for every input given in a server."""
    sql = """SELECT DISTINCT account, joke FROM rating_inputs JOIN members USING (member)
             WHERE guild = :guild"""
    return await db.read(sql, guild=guild)


@writes
async def leave(tx: Transaction, guild: int, rated: Collection[tuple[str, str]]) -> None:
    await _apply(tx, [Edit(*one, partial(rules.leaving, guild=guild)) for one in rated])


def all_ratings(database: Address) -> Iterator[tuple[int, str, float, int | None]]:
    """A member's number, joke, score and server, with each member's rows together."""
    return stream(database, "SELECT member, joke, score, guild FROM ratings ORDER BY member")


def local_members(database: Address) -> set[int]:
    """The numbers of the terminal's profiles."""
    rows = stream(database, "SELECT member FROM members WHERE account LIKE 'local:%'")
    return {member for (member,) in rows}


async def _adding(
    tx: Transaction,
    message: int,
    reaction: Reaction,
    mark: Mark,
    at: float,
    join: Callable[[list[Input], Input], list[Input]],
) -> Edit | None:
    sql = "SELECT joke, guild FROM posts WHERE message = :message"
    if not (posts := await tx.fetch(sql, message=message)):
        return None
    ((joke, guild),) = posts
    new = Input(message, reaction.emoji, int(reaction.burst), *mark, guild, at)
    return Edit(reaction.member, joke, lambda inputs: join(inputs, new))


async def _removing(tx: Transaction, message: int, reaction: Reaction) -> list[Edit]:
    change = partial(rules.without, message=message, emoji=reaction.emoji, burst=reaction.burst)
    return [Edit(*held, change) for held in await _holders(tx, message, reaction.member)]


async def _holders(
    tx: Transaction, message: int, member: str | None = None
) -> list[tuple[str, str]]:
    """The member and the joke, for one member's inputs on a message or for everyone's."""
    sql = """SELECT DISTINCT account, joke FROM rating_inputs JOIN members USING (member)
             WHERE message = :message AND message > 0"""
    if member:
        return await tx.fetch(f"{sql} AND member = {MEMBER}", message=message, member=member)
    return await tx.fetch(sql, message=message)
