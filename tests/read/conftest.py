import pytest

from corefine.read.items import Document, ReadOptions, Unreadable
from corefine.read.reader import read_documents


@pytest.fixture
def read(tmp_path):
    """Write a file and read it: its documents and its problems."""

    def write_and_read(name, content=None, **options):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        items = list(read_documents(path, ReadOptions(**options)))
        return [i for i in items if isinstance(i, Document)], [i for i in items if isinstance(i, Unreadable)]

    return write_and_read


@pytest.fixture
def text_of(read):
    def only_text(name, content=None):
        (document,), problems = read(name, content)
        assert problems == []
        return document.text

    return only_text


@pytest.fixture
def refusal(read):
    def only_reason(name, content=None, **options):
        documents, (problem,) = read(name, content, **options)
        assert documents == []
        assert problem.source.endswith(name)
        return problem.reason

    return only_reason
