"""The database on a PostgreSQL server. Nothing here is imported unless one is in use."""

from importlib.util import find_spec

from bot.errors import Refusal

if not find_spec("asyncpg"):
    raise Refusal(
        "TIGHTFIVE_DATABASE_URL is set, but the driver is missing. Install Tight Five again with"
        " its postgres extra: in a clone, `pip install '.[postgres]'`."
    )
