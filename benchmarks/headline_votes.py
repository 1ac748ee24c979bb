"""Whether Funny and Weak votes improve a server's headlines, on simulated voters.

    python -m benchmarks.headline_votes [--tastes FILE]

A server's taste is a phrase; FILE has one a line. Its voters like a headline as far as the
embedding model finds it near that phrase, which the generator knows nothing of, plus noise of
their own as large as that. The baseline is a server whose votes are thrown away.
"""

import argparse
import asyncio
import tempfile
from pathlib import Path

import numpy as np

from bot.app import App, open_app
from bot.embedding import load_embedder
from bot.headlines.service import HeadlineRequest, Story
from bot.home import Home
from models.search.embedder import Embedder

TASTES = [
    "pets and animals",
    "food, snacks and eating",
    "money, shopping and luxury",
    "arguments, feuds and insults",
    "songs, albums and musicians",
    "clothes, hair and fashion",
    "parents and family",
    "jobs, bosses and employees",
]
HEADLINES, STRETCH, VOTERS, TURNOUT = 300, 100, 5, 0.5
FUNNY_ABOVE = 0.4  # standard deviations; a vote is Weak as far below


async def serve(app: App, guild: int) -> Story:
    story = await app.headlines.write(HeadlineRequest(guild=guild))
    await app.headlines.save(story)
    return story


def opinions(appeal: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """For each headline and voter: 1, -1, or 0 for no vote."""
    felt = appeal[:, None] + rng.normal(size=(len(appeal), VOTERS))
    return np.sign(felt) * (abs(felt) > FUNNY_ABOVE) * (rng.random(felt.shape) < TURNOUT)


async def simulate(app: App, embedder: Embedder, tastes: list[str]) -> None:
    rng = np.random.default_rng(0)
    unlearned = embedder.embed([(await serve(app, 1)).text for _ in range(HEADLINES)])
    print(f"{'Share of votes that are Funny':34}no learning   by hundred headlines")
    rows = []
    for guild, taste in enumerate(tastes, 2):
        (wanted,) = embedder.embed([taste])

        def appeal(vectors: np.ndarray, wanted: np.ndarray = wanted) -> np.ndarray:
            return (vectors @ wanted - (unlearned @ wanted).mean()) / (unlearned @ wanted).std()

        cast = []
        for _ in range(HEADLINES):
            story = await serve(app, guild)
            (votes,) = opinions(appeal(embedder.embed([story.text])), rng)
            for voter in np.flatnonzero(votes):
                await app.headlines.vote(story.id, guild, str(voter), funny=votes[voter] > 0)
            cast.append(votes)
        stretches = [
            opinions(appeal(unlearned), rng),
            *np.split(np.array(cast), HEADLINES // STRETCH),
        ]
        rows.append([(votes > 0).sum() / (votes != 0).sum() for votes in stretches])
        print(f"{taste:34}" + "".join(f"{share:11.0%}" for share in rows[-1]), flush=True)
    print(f"{'mean':34}" + "".join(f"{share:11.0%}" for share in np.mean(rows, axis=0)))


async def main(tastes: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with open_app(Home(Path(folder)), rng=np.random.default_rng(0)) as app:
            await simulate(app, load_embedder(), tastes)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tastes", type=Path)
    file = parser.parse_args().tastes
    asyncio.run(main(file.read_text(encoding="utf-8").splitlines() if file else TASTES))
