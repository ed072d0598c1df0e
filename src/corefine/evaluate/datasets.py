"""Annotated files by format, and the public sets by name. `data` is the folder that `make data` fills."""

import tarfile
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from corefine.errors import CorefineError
from corefine.evaluate.gold import GoldDocument, filled_lines, numbered_lines
from corefine.evaluate.gold_conll import parse_conll, read_conll
from corefine.evaluate.gold_conllu import read_corefud
from corefine.evaluate.gold_gap import PronounCase, read_gap
from corefine.evaluate.gold_jsonlines import is_jsonlines, read_jsonlines
from corefine.read.annotated import OPENING_LINES, is_conll, is_conllu
from corefine.read.streams import decode

GAP_SPLITS = {"train": "development", "dev": "validation", "test": "test"}
_GIVE = "Give CoNLL-2012, CorefUD, or JSON lines with `clusters` and either `text` or `sentences`."


def first_line(path: Path) -> str:
    return next((line for _, line in filled_lines(path)), "")


def read_gold(paths: Sequence[Path], *, response: bool = False) -> list[GoldDocument]:
    """CoNLL-2012, CorefUD and jsonlines files, told apart by how they begin."""
    documents: list[GoldDocument] = []
    for path in paths:
        opening = [line for _, line in islice(numbered_lines(path), OPENING_LINES)]
        if is_conll(opening):
            found = list(read_conll(path))
        elif is_conllu(opening):
            found = list(read_corefud(path))
        elif is_jsonlines(first := first_line(path)):
            found = list(read_jsonlines(path, response))
        elif first and not first.startswith("#"):
            raise CorefineError(f"{path} is in an unsupported format: it begins {first[:40]!r}. {_GIVE}")
        else:
            found = []
        if not found:
            raise CorefineError(f"{path} holds no document. {_GIVE}")
        documents += found
    return documents


def ontogum(data: Path, split: str) -> list[GoldDocument]:
    folder = data / "gold" / "ontogum"
    # Reddit texts are published as underscores.
    return [
        document for document in read_corefud(folder / f"{split}.conllu.gz") if document.genre != "reddit"
    ]


def litbank(data: Path, split: str, fold: int = 0) -> list[GoldDocument]:
    return read_litbank(data / "gold" / "litbank" / "litbank.tar.gz", split, fold)


def read_archive(path: Path) -> dict[str, bytes]:
    try:
        with tarfile.open(path) as archive:
            return {entry.name: file.read() for entry in archive if (file := archive.extractfile(entry))}
    except (OSError, EOFError, tarfile.TarError) as error:
        cause = str(error).splitlines()[0]
        raise CorefineError(f"{path} cannot be read ({cause}). `make data` fetches LitBank.") from error


def read_litbank(path: Path, split: str, fold: int) -> list[GoldDocument]:
    files = read_archive(path)
    listing = files.get(f"tenfold_splits/{fold}/{split}.ids")
    if listing is None:
        raise CorefineError(
            f"{path} has no {split} split in fold {fold}. Use train, dev or test, and 0 to 9."
        )
    names = [f"coref/conll/{Path(name).stem}.conll" for name in listing.decode().split()]
    return [
        replace(document, genre="novel")
        for name in names
        for document in parse_conll(enumerate(decode(files[name]).split("\n"), 1), path / name)
    ]


def gap(data: Path, split: str) -> list[PronounCase]:
    """`train` is GAP's development file and `dev` its validation file; their own names work too."""
    return list(read_gap(data / "gold" / "gap" / f"gap-{GAP_SPLITS.get(split, split)}.tsv"))
