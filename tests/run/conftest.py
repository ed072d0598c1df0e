import json
import random

import pytest

from corefine.run.output import LOCK
from corefine.tables.folder import SCHEMAS, open_results

NAMES = ["Odette", "Nils", "Greta", "Arjun", "Priya", "Milo"]


@pytest.fixture
def write_collection(tmp_path):
    """JSONL of about 2,000 characters a document: 20 documents fill a batch."""

    def write(n_documents, name="in.jsonl", extra=None):
        chance = random.Random(0)
        path = tmp_path / name
        with path.open("w") as file:
            for number in range(n_documents):
                people = [chance.choice(NAMES) for _ in range(4)]
                text = " ".join(
                    f"{person} saw it {'and the sea that was there ' * 18}today." for person in people
                )
                text += (extra or {}).get(number, "")
                print(json.dumps({"id": f"d{number % 150}", "text": text}), file=file)
        return path

    return write


@pytest.fixture
def rows():
    return lambda folder: {name: open_results(folder).read(name).to_pylist() for name in SCHEMAS}


@pytest.fixture
def contents():
    return lambda folder: {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and path.name != LOCK
    }
