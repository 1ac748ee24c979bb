"""Downloads, importers and the data that ships with the package."""

from pathlib import Path

BUNDLED = Path(__file__).parent / "bundled"
