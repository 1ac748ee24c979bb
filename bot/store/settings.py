"""Each server's settings, as one JSON document."""

from bot.store.database import Database


async def all_settings(db: Database) -> dict[int, str]:
    return dict(await db.read("SELECT guild, settings FROM guilds"))


async def save(db: Database, guild: int, settings: str) -> None:
    await db.write(
        (
            """INSERT INTO guilds (guild, settings) VALUES (?, ?)
               ON CONFLICT DO UPDATE SET settings = excluded.settings""",
            (guild, settings),
        )
    )
