import sys

import pytest

from tests.process.stage import open_stage

collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]  # they read /proc


@pytest.fixture
async def stage(home):
    async with open_stage(home) as stage:
        yield stage
