import pytest
from stories import write_stories

from corefine.evaluate.datasets import read_gold


@pytest.fixture(scope="session")
def documents(tmp_path_factory):
    return read_gold([write_stories(tmp_path_factory.mktemp("gold") / "stories.conll", 40)])
