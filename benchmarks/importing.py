"""CPU time and peak memory of `data import`, for a small and a large file of each kind.

python -m benchmarks.importing [KIND...]
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random

from bot.jokes.catalogue import FOLDER

RNG = Random(0)
WORDS = [word for word in (FOLDER / "starter.jsonl").read_text("utf-8").split() if word.isalpha()]
NOUNS = sorted({word.title() for word in WORDS if len(word) > 3})


def sentence() -> str:
    return " ".join(RNG.choices(WORDS, k=16)).capitalize() + "."


def score() -> str:
    return f"{RNG.uniform(-10, 10):.2f}"


def cue(n: int) -> str:
    at = f"{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}"
    return f"{n + 1}\n{at},000 --> {at},900\n{sentence()}\n"


def matrix_row(_: int) -> str:
    cells = [score() if RNG.random() < 0.4 else "99" for _ in range(100)]
    return ",".join([str(100 - cells.count("99")), *cells])


# Each file's kind, its small and large number of rows, and its row.
FILES: dict[str, tuple[str, tuple[int, int], Callable[[int], str]]] = {
    "jokes.txt": ("jokes", (10, 5000), lambda _: sentence()),
    "rows.csv": ("ratings", (10, 10**6), lambda n: f"u{n // 20},{n * 7 % 150 + 1},{score()}"),
    "matrix.csv": ("ratings", (10, 25_000), matrix_row),
    "gossip.txt": (
        "headlines",
        (10, 20_000),
        lambda _: "Rapper Shows Off His New {} And {}".format(*RNG.choices(NOUNS, k=2)),
    ),
    "Pat - Barn.srt": ("specials", (10, 1500), cue),
}


def measure(path: Path, kind: str) -> str:
    with tempfile.TemporaryDirectory() as home:
        Path(home, "config.toml").write_text("download = false")
        options = ["--kind", kind, *["--tier", "clean", "--divider", "line"] * (kind == "jokes")]
        child = subprocess.Popen(
            [sys.executable, "-m", "bot", "data", "import", path, *options],
            env=os.environ | {"TIGHTFIVE_HOME": home},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, status, used = os.wait4(child.pid, 0)
    seconds = used.ru_utime + used.ru_stime
    return "failed" if status else f"{seconds:.1f} s, {used.ru_maxrss // 1024} MB"


if __name__ == "__main__":
    for name, (kind, sizes, row) in FILES.items():
        for size in sizes if kind in (sys.argv[1:] or [kind]) else ():
            with tempfile.TemporaryDirectory() as folder:
                (path := Path(folder, name)).write_text("\n".join(map(row, range(size))), "utf-8")
                print(f"{name}, {size:,} rows: {measure(path, kind)}", flush=True)
