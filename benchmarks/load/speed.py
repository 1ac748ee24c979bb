"""Throughput and latency of /joke, and of every other command and control, against the limit."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial
from itertools import repeat

from benchmarks.load.rig import Plan, Rig, Run, Send, rig
from tests.standin.menu import Command, commands_in, kind_of, operate, usable
from tests.standin.world import Interaction, Message

ROUNDS = 3  # the two bots take turns, so that the machine's moods fall on both
WARM_UP = 200
TRIES = 8  # of a command, to find its controls; a member with few ratings is not offered all
TEXT = "a dog who is tired of airports and family dinners"

Prepare = Callable[[int], Awaitable[Iterable[Send]]]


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


async def commands(plan: Plan, only: Sequence[str]) -> None:
    """What cannot keep up with a quarter of the limit gets half of its own throughput."""
    async with rig(plan, bare=True) as bare:
        await bare.closed_loop(bare.jokes(WARM_UP))
        flat_out = await bare.closed_loop(bare.jokes(plan.count))
        limit = flat_out, await bare.open_loop(bare.jokes(plan.count), flat_out.rate / 4)
    _heading()
    _row("bare discord.py", *limit, limit)
    async with rig(plan) as ours:

        async def measure(name: str, prepare: Prepare) -> None:
            closed = await ours.closed_loop(await prepare(plan.count))
            if closed.whole:
                rate = min(flat_out.rate / 4, closed.rate / 2)
                sends = await prepare(min(plan.count, int(rate * plan.seconds) + 1))
                _row(name, closed, await ours.open_loop(sends, rate), limit)

        sample, measured = await ours.sample(), set()
        ours.regular()  # the first call scans the ratings, which is not to be timed
        for command in commands_in(ours.discord.rest.commands):
            if only and command.name.split()[0] not in only:
                continue
            asking = partial(_commands, ours, command, sample)
            await measure(command.name if command.on_message else f"/{command.name}", asking)
            replies = [await send() for send in await asking(TRIES)]
            kinds = {kind_of(control) for reply in replies if reply for control in usable(reply)}
            for kind in sorted(kinds - measured):
                await measure(f"  {kind}", partial(_presses, ours, asking, kind))
            measured |= kinds


async def _commands(ours: Rig, command: Command, joke: Message, count: int) -> Iterable[Send]:
    def send() -> Interaction:
        member, channel = ours.regular()
        if command.restricted:
            ours.discord.managers.add(member)
        return command.send(ours.discord, member, Message(channel, joke.body), TEXT)

    return repeat(send, count)


async def _presses(ours: Rig, asking: Prepare, kind: str, count: int) -> Iterable[Send]:
    """Each on a message of its own, by the member who asked for it."""
    asked = []

    def ask(send: Send) -> Interaction:
        asked.append(send())
        return asked[-1]

    await ours.closed_loop(partial(ask, send) for send in await asking(count))
    presses = []
    for interaction in asked:
        for reply in interaction.replies[:1]:
            controls = [control for control in usable(reply) if kind_of(control) == kind]
            presses += [
                partial(operate, ours.discord, interaction.user, reply, c) for c in controls[:1]
            ]
    return presses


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
