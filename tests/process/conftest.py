import sys

import pytest

from tests.postgres import Server
from tests.process.cluster import open_cluster
from tests.process.stage import open_stage

collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]  # they read /proc


@pytest.fixture
async def stage(home):
    async with open_stage(home) as stage:
        yield stage


@pytest.fixture(scope="session")
def own_server():
    """Not the one that other tests share, since these stop it."""
    with Server() as server:
        yield server


@pytest.fixture
async def cluster(own_server, tmp_path):
    async with open_cluster(own_server, tmp_path) as cluster:
        yield cluster
