"""A process under test, in a group of its own so that its children can be told. Linux only."""

import asyncio
import inspect
import os
import signal
import sys
import time
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from tests.standin.world import PATIENCE, TOKEN

ROOT = Path(__file__).parents[2]


async def until(condition, pause=0.01):
    """Waits for a function, plain or async, to return something true."""
    async with asyncio.timeout(PATIENCE):
        while not (await met if inspect.isawaitable(met := condition()) else met):
            await asyncio.sleep(pause)


class Process:
    def __init__(self, process):
        self._process = process
        self.pid, self.stdin = process.pid, process.stdin
        self._output = bytearray()
        self._reading = asyncio.create_task(self._read())

    @property
    def log(self):
        """Standard output and standard error."""
        return self._output.decode(errors="replace")

    async def until(self, condition, **timing):
        """Like `until`, but gives up when the process ends."""
        await until(lambda: condition() or self._reading.done(), **timing)
        assert condition(), f"The process ended first:\n{self.log}"

    async def says(self, text, times=1):
        await self.until(lambda: self._output.count(text.encode()) >= times)

    async def ended(self):
        """The exit status, once every process that shares its output has gone too."""
        async with asyncio.timeout(PATIENCE):
            await asyncio.shield(self._reading)
            return await self._process.wait()

    async def stop(self, how=signal.SIGTERM):
        os.kill(self.pid, how)
        return await self.ended()

    async def pull_plug(self):
        """kill -9, for the children too."""
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        await self.ended()

    def workers(self):
        """The children that are doing bulk work."""
        found = []
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                ours = os.getpgid(int(folder.name)) == self.pid
                if ours and b"spawn_main" in (folder / "cmdline").read_bytes():
                    found.append(int(folder.name))
        return found

    def cpu_seconds(self):
        """Of all its threads, without its children."""
        return time.clock_gettime(~self.pid << 3 | 2)  # the id that clock_getcpuclockid gives

    def resident_mb(self):
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6

    async def _read(self):
        while chunk := await self._process.stdout.read(1 << 16):
            self._output += chunk


@asynccontextmanager
async def python(home, module, *arguments, token=TOKEN, variables=None, **options):
    """`python -m MODULE` on a data folder. Whatever is left of it afterwards is killed."""
    environment = os.environ | {
        "TIGHTFIVE_HOME": str(home.root),
        "TIGHTFIVE_DATABASE_URL": home.url.secret if home.url else "",
        "DISCORD_TOKEN": token,
        "HF_HUB_OFFLINE": "1",
        "no_proxy": "127.0.0.1",
    }
    environment |= variables or {}
    if environment.pop("PYTHONDONTWRITEBYTECODE", None):  # every start would compile every library
        environment["PYTHONPYCACHEPREFIX"] = str(ROOT / "__pycache__")
    process = Process(
        await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", module, *map(str, arguments)),
            cwd=ROOT,
            env=environment,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            start_new_session=True,
            **options,
        )
    )
    try:
        yield process
    finally:
        process.stdin.close()
        if not process._reading.done():
            await process.pull_plug()


def launch(discord, home, *arguments, **options):
    """`tightfive ARGUMENTS`, talking to the stand-in."""
    return python(home, "tests.standin.launch", discord.port, *arguments, **options)
