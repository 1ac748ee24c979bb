"""A data folder with the real content, and a year of many members' reactions in many servers."""

import asyncio
import shutil
from pathlib import Path

import numpy as np

from bot.app import App, open_app
from bot.db.sqlite import connect
from bot.home import Home
from bot.jokes import store as jokes
from bot.jokes.catalogue import load_catalogue
from bot.jokes.store import Post
from bot.ratings import store
from bot.ratings.scale import FACE_SCORES, FACES, Mark
from bot.ratings.store import Reaction
from bot.tiers import Place
from tests.conftest import configure
from tests.standin.process import python

FIRST_MEMBER, FIRST_GUILD, FIRST_MESSAGE = 10**17, 7 * 10**17, 9 * 10**17
LAST_MESSAGE = FIRST_MESSAGE + 10**9
RATINGS_EACH = 10  # on average; a few members have many
MEMBERS_A_SERVER = 40
RATERS_A_POST = 2  # on average; some posts get none
DIRECT = 0.2  # the share of ratings that are given by button and not by reaction
YEAR = 365 * 86_400
_TABLES = ("members", "posts", "seen", "rating_inputs", "ratings", "public_ratings")


async def seed(home: Home, data: Path, members: int) -> None:
    """Does nothing to a folder that has been seeded."""
    home.root.mkdir(parents=True, exist_ok=True)
    configure(home)
    if not home.sqlite.exists():
        folders = data / "import", data / "jokes"
        async with python(home, "bot", "data", "import", *folders, token="") as importing:
            if await importing.ended():
                print(f"The import failed, so this is the starter set alone:\n{importing.log}")
    async with open_app(home) as app:
        if not await app.ratings.changes():
            await _a_year(app, members)
            await app.jokes.prune()
        await app.fitted_jokes.refresh(latest=True)
        await app.fitted_tastes.refresh(latest=True)
        await app.fitted_topics.refresh()
        await app.fitted_headlines.refresh()


async def _a_year(app: App, members: int) -> None:
    """Written by the bot's own store, in the order of time, so the files are as in real use."""
    ids = [id for id, joke in load_catalogue(app.home.database).items() if joke.fits(Place())]
    rng, posts = np.random.default_rng(0), members * RATINGS_EACH // RATERS_A_POST
    appeal, flavour = rng.normal(1, 2, len(ids)), rng.normal(0, 1.5, (len(ids), 3))
    tastes, servers = rng.normal(size=(members, 3)), max(1, members // MEMBERS_A_SERVER)
    liveliness = rng.exponential(size=servers)
    hosts = rng.choice(servers, posts, p=liveliness / liveliness.sum()).tolist()
    start, writes = app.clock() - YEAR - 3 * 86_400, []
    for n, server in enumerate(hosts):
        joke, at = int(rng.integers(len(ids))), start + YEAR * n / posts
        guild = FIRST_GUILD + server
        post = Post(FIRST_MESSAGE + n, guild + 10**16, guild, ids[joke])
        seats = (rng.random(1 + rng.poisson(RATERS_A_POST)) ** 2 * MEMBERS_A_SERVER).astype(int)
        asker, *raters = ((server * MEMBERS_A_SERVER + seats) % members).tolist()
        told = jokes.record(app.db, at, str(FIRST_MEMBER + asker), [post.joke], post)
        writes.append(asyncio.create_task(told))
        await asyncio.sleep(0)  # the post is queued before its reactions
        for rater in {asker, *raters[1:]} if raters else ():
            score = appeal[joke] + flavour[joke] @ tastes[rater] + rng.normal(0, 3)
            face, member = int(np.clip(round(score / 5) + 2, 0, 4)), str(FIRST_MEMBER + rater)
            if rng.random() < DIRECT:
                writes.append(store.rate(app.db, member, post.joke, guild, FACE_SCORES[face], at))
            else:
                reaction, mark = Reaction(member, FACES[face]), Mark("face", FACE_SCORES[face])
                writes.append(store.react(app.db, post.message, reaction, mark, at))
        if len(writes) > 5000 or n == posts - 1:
            await asyncio.gather(*writes)
            writes.clear()


def multiplied(seeded: Home, root: Path, members: int, times: int) -> Home:
    """Each copy of the year has members, servers and messages of its own."""
    if root.exists():
        return Home(root)
    draft = Home(shutil.copytree(seeded.root, root.with_suffix(".draft"), dirs_exist_ok=True))
    with connect(draft.sqlite) as db:
        db.execute(f"ATTACH '{seeded.sqlite}' AS seed")
        (last,) = db.execute("SELECT max(member) FROM members").fetchone()
        for copy in range(1, times):
            moved = {
                "member": f"member + {copy * last}",
                "account": f"iif(account LIKE 'local:%', account || {copy},"
                f" account + {copy * members})",
                "guild": f"guild + {copy * members}",
                "channel": f"channel + {copy * members}",
                "message": f"iif(message, message - {copy * 10**16}, 0)",
            }
            for table in _TABLES:
                names = [column[0] for column in db.execute(f"SELECT * FROM {table}").description]
                columns = ", ".join(moved.get(name, name) for name in names)
                db.execute(f"INSERT OR IGNORE INTO {table} SELECT {columns} FROM seed.{table}")
        db.execute("UPDATE counters SET value = value * ? WHERE name = 'ratings'", (times,))
    return Home(draft.root.rename(root))
