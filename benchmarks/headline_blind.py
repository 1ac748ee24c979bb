"""The blind read: 200 headlines from each source, shuffled and unmarked.

    python -m benchmarks.headline_blind mix FOLDER [--seed S] [--data DATA]
    python -m benchmarks.headline_blind score FOLDER

`mix` writes mix.txt and key.json. A reader who has not seen the key writes to coherent.txt the
numbers of the lines that are one grammatical, coherent headline. `score` then reads both.
"""

import argparse
import json
import random
import re
from collections import Counter
from pathlib import Path

from benchmarks.headline import ANY_NAME, sources

EACH = 200
PLACEHOLDERS = ("Alex", "Sam", "Robin", "Charlie", "Frankie")


def disguised(text: str) -> str:
    """Names, capitals and the spacing of punctuation would each give a source away."""
    names: dict[str, int] = {}

    def placeholder(name: re.Match[str]) -> str:
        return PLACEHOLDERS[names.setdefault(name[0].lower(), len(names)) % len(PLACEHOLDERS)]

    text = re.sub(r"\s*\.(\s*\.)+\s*", " ... ", ANY_NAME.sub(placeholder, text))
    return re.sub(r"\s*([!?])[!?\s]*", r"\1 ", text).strip().lower()


def mix(folder: Path, data: Path, seed: int) -> None:
    drawn = [(name, source()) for name, source in sources(data, seed).items() for _ in range(EACH)]
    random.Random(seed).shuffle(drawn)
    folder.mkdir(parents=True, exist_ok=True)
    numbered = (f"{n} {disguised(text)}\n" for n, (_, text) in enumerate(drawn))
    (folder / "mix.txt").write_text("".join(numbered), encoding="utf-8")
    (folder / "key.json").write_text(json.dumps([name for name, _ in drawn]), encoding="utf-8")


def score(folder: Path) -> None:
    key = json.loads((folder / "key.json").read_text(encoding="utf-8"))
    numbers = set(map(int, (folder / "coherent.txt").read_text(encoding="utf-8").split()))
    coherent = Counter(key[n] for n in numbers)
    for name, total in sorted(Counter(key).items()):
        print(f"{name:22}{coherent[name]:4} of {total}  {coherent[name] / total:6.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["mix", "score"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    asked = parser.parse_args()
    if asked.step == "mix":
        mix(asked.folder, asked.data, asked.seed)
    else:
        score(asked.folder)
