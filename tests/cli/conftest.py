import pytest
from harness import Runabout


@pytest.fixture
def runabout(tmp_path):
    return Runabout(tmp_path)
