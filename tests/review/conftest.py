import pytest
from annotated import write_results
from reviewing import DOCUMENTS
from servers import REAL, serving


@pytest.fixture(scope="session")
def out(tmp_path_factory):
    return write_results(tmp_path_factory.mktemp("review") / "out", DOCUMENTS)


@pytest.fixture(scope="session")
def running(out):
    with serving(REAL, out.parent, out, command="review") as server:
        yield server


@pytest.fixture
def file(out):
    """Nothing has been said: the files are all that the server remembers."""
    for path in out.glob("*corrections.jsonl*"):
        path.unlink()
    return out / "corrections.jsonl"


@pytest.fixture
def server(running, file):
    return running


@pytest.fixture
def visit(page, server):
    return lambda route: page.open(f"http://127.0.0.1:{server.port}/#{route}")
