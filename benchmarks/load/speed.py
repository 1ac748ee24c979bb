"""Throughput and latency of /joke, against the limit."""

from benchmarks.load.rig import Plan, Run, rig

ROUNDS = 3  # the two bots take turns, so that the machine's moods fall on both
WARM_UP = 200


async def joke(plan: Plan) -> None:
    share = plan.count // ROUNDS
    async with rig(plan, bare=True) as bare, rig(plan) as ours:
        runs = {one: (Run(), Run()) for one in (bare, ours)}
        for one in runs:
            await one.closed_loop(one.jokes(WARM_UP))
        for one in [bare, ours] * ROUNDS:
            await one.closed_loop(one.jokes(share), runs[one][0])
        limit = runs[bare]
        for one in [bare, ours] * ROUNDS:
            await one.open_loop(one.jokes(share), limit[0].rate / 4, runs[one][1])
    _heading()
    _row("bare discord.py", *limit, limit)
    _row("/joke", *runs[ours], limit)


def _heading() -> None:
    print(f"{'':24}{'closed loop':^41}|{'open loop':^34}|")
    print(
        f"{'':24}{'a second':>9}{'× bare':>7}{'CPU ms':>8}{'public':>7}{'declined':>9} |"
        f"{'a second':>9}{'p50 ms':>8}{'p99 ms':>8}{'× bare':>8} | over 3 s"
    )


def _row(name: str, closed: Run, open: Run, limit: tuple[Run, Run]) -> None:
    print(
        f"{name[:24]:24}{closed.rate:9.0f}{closed.rate / limit[0].rate:7.2f}{closed.cpu_ms:8.2f}"
        f"{closed.public / len(closed.whole):7.0%}{closed.declined / len(closed.whole):9.0%}"
        f" |{open.rate:9.0f}{open.ms(50):8.1f}"
        f"{open.ms(99):8.1f}{open.ms(99) / limit[1].ms(99):8.2f} | {closed.missed + open.missed}",
        flush=True,
    )
