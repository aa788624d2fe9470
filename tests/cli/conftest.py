import pytest
from harness import Runabout


@pytest.fixture
def runabout(tmp_path):
    return Runabout(tmp_path)


@pytest.fixture
def private_cache(tmp_path_factory, monkeypatch):
    """Keeps compiled sources out of the user's cache."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
