"""What a file of the data folder holds, as one SHA-256, whatever packed it.

checksums.tsv has those of the files behind the published figures.
"""

import hashlib
import json
import re
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from sources.packing import unpacked

PUBLISHED = dict(line.split("\t") for line in Path(__file__).with_suffix(".tsv").read_text().splitlines())
_FROM_TOKENS = ("gold/it/qait.jsonl", "gold/it/parcor.jsonl")


def checksum(name: str, path: Path) -> str:
    """`name` is the file's path in the data folder."""
    state = hashlib.sha256()
    with unpacked(name, path) as file:
        for piece in _content(name, file):
            state.update(piece)
    return state.hexdigest()


def _content(name: str, file: IO[bytes]) -> Iterator[bytes]:
    if ".tar" in name:
        with tarfile.open(fileobj=file, mode="r|") as archive:
            members = sorted((it.name, archive.extractfile(it).read()) for it in archive if it.isfile())
        yield from (b"%s %d\n%s" % (path.encode(), len(content), content) for path, content in members)
    elif name in _FROM_TOKENS:
        # Their sources have no spacing, so it is no part of what they say.
        rows = ([row["id"], row["label"], re.sub(r"\W", "", row["text"])] for row in map(json.loads, file))
        yield json.dumps(sorted(rows)).encode()
    elif name.startswith("gold/it/"):
        for row in map(json.loads, file):
            cells = [row[key] for key in ("id", "split", "text", "start", "end", "label")]
            yield json.dumps([*cells, row.get("commercial_ok", True)]).encode()
    elif ".jsonl" in name:
        yield from (json.dumps(json.loads(line), sort_keys=True).encode() for line in file)
    else:
        yield file.read()
