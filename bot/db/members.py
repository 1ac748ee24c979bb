"""Members' numbers. Outside the stores a member is their account: a Discord id or `local:NAME`."""

from collections.abc import Iterable

from bot.db.database import Transaction

# For use in a query that has the account as `:member`.
MEMBER = "(SELECT member FROM members WHERE account = :member)"


async def number(tx: Transaction, account: str | None) -> int | None:
    """What a row's `member` column holds for this account, which is added if it is new."""
    if account is None:
        return None
    rows = await tx.fetch("SELECT member FROM members WHERE account = :member", member=account)
    return int(rows[0][0]) if rows else (await add(tx, [account]))[account]


async def add(tx: Transaction, accounts: Iterable[str]) -> dict[str, int]:
    """Numbers for accounts that have none."""
    ((last,),) = await tx.fetch("SELECT coalesce(max(member), 0) FROM members")
    numbers = {account: number for number, account in enumerate(accounts, last + 1)}
    rows = ({"member": number, "account": account} for account, number in numbers.items())
    await tx.run_many("INSERT INTO members VALUES (:member, :account)", rows)
    return numbers


async def ensure(tx: Transaction, accounts: Iterable[str]) -> None:
    """Adds those that are new, for a query that finds their numbers through `MEMBER`."""
    await tx.run_many(
        f"""INSERT INTO members SELECT (SELECT coalesce(max(member), 0) + 1 FROM members), :member
            WHERE {MEMBER} IS NULL""",
        ({"member": account} for account in accounts),
    )
