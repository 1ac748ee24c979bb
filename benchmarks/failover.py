"""What two processes on PostgreSQL lose when they are killed, or their database goes away.

python -m benchmarks.failover [--kills 50] [--outages 2] [--seed 0] 2> logs.txt

It starts a PostgreSQL server of its own, which flushes to disk, and a stand-in for Discord. Members
rate, react, play and change settings throughout. The bot looks for due posts every second and logs
in without Discord's pauses, so that a fault takes seconds. Its database timeouts are the real ones.
"""

import argparse
import asyncio
import random
import statistics
import sys
import tempfile
import time
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

from tests.postgres import Server
from tests.process.cluster import open_cluster
from tests.process.failover import Run

OUTAGE_SECONDS = 8


async def measure(server: Server, folder: Path, kills: int, outages: int, seed: int) -> bool:
    """Returns whether nothing was lost or doubled."""
    started, report = time.perf_counter(), partial(print, file=sys.stdout, flush=True)
    with redirect_stdout(sys.stderr):  # the processes' logs
        async with open_cluster(server, folder) as cluster:
            run = Run(cluster, seed=seed, outage=OUTAGE_SECONDS)
            restarts = (partial(run.restart, mode) for mode in ("fast", "immediate"))
            faults = [run.kill] * kills + [*restarts, run.end_connections, run.cut] * outages
            random.Random(seed).shuffle(faults)
            tallies = await run.suffer(faults)

            report(
                f"{kills} kills, and {outages} each of: a fast restart, an immediate restart,"
                f" ended connections, a silent network. {time.perf_counter() - started:.0f} s."
            )
            report(f"\n{'':20}{'confirmed or due':>18}{'found':>8}{'extra':>8}")
            for kind, (expected, found, extra) in tallies.items():
                report(f"{kind:20}{expected:18,}{found:8,}{extra:8,}")
            typical, slowest = statistics.median(run.recoveries), max(run.recoveries)
            report(f"\nCaught up {typical:.1f} s after a fault (median), {slowest:.1f} s at most")
            report(f"\nAnswers, of which the slowest began after {run.crowd.slowest:.2f} s")
            for kind, number in run.crowd.answers.most_common():
                report(f"{kind:32}{number:6,}")
    return all(one.right for one in tallies.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--outages", type=int, default=2, help="of each kind")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with Server(fsync="on") as server, tempfile.TemporaryDirectory() as folder:
        sys.exit(not asyncio.run(measure(server, Path(folder), **vars(options))))


if __name__ == "__main__":
    main()
