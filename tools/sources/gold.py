"""The annotated sets. Each function gives the unpacked content of one file."""

import csv
import gzip
import io
import json
import re
import tarfile
from ast import literal_eval
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from sources.github import GitHub

GUM = "amir-zeldes/gum/72ce5ac"
EWT = "UniversalDependencies/UD_English-EWT/15d613d"
LITBANK = "dbamman/litbank/3e50db0"
LITBANK_FOLDS = "dbamman/lrec2020-coref/e30de53/data/litbank_tenfold_splits"
GAP = "google-research-datasets/gap-coreference/83135f2"
GICOREF = "TristaCao/into_inclusivecoref/1121bef"
WINOGENDER = "rudinger/winogender-schemas/1c7f8b4"
WINOBIAS = "uclanlp/corefBias/0bce984"
TNE = "yanaiela/TNE/cf4a605"
PDNC = "Priya22/project-dialogism-novel-corpus/6fda0a7"
GENDER = "dstl/baleen/e02e750/baleen-resources/src/main/resources/uk/gov/dstl/baleen/resources/gender"

SPLITS = ("train", "dev", "test")
NOVELS = (
    "Persuasion AlicesAdventuresInWonderland DaisyMiller TheInvisibleMan "
    "ARoomWithAView ThePictureOfDorianGray"
)
"""PDNC's other novels are left unseen, for independent checks."""
COPIED = {
    "gold/ewt/LICENSE.txt": f"{EWT}/LICENSE.txt",
    **{f"gold/ewt/{split}.conllu.gz": f"{EWT}/en_ewt-ud-{split}.conllu" for split in SPLITS},
    "gold/gap/LICENSE": f"{GAP}/LICENSE",
    **{f"gold/gap/gap-{name}.tsv": f"{GAP}/gap-{name}.tsv" for name in ("development", "validation", "test")},
    "gold/gicoref/LICENSE": f"{GICOREF}/LICENSE",
    "gold/gicoref/coref.combo.conll": f"{GICOREF}/GICoref/coref.combo.conll",
    "gold/gum/LICENSE.txt": f"{GUM}/LICENSE.txt",
    "gold/tne/LICENSE": f"{TNE}/LICENSE",
    "gold/winobias/LICENSE": f"{WINOBIAS}/LICENSE",
    **{
        f"gold/winobias/{name}.{split}.txt": f"{WINOBIAS}/WinoBias/wino/data/{name}.txt.{split}"
        for name in (f"{side}_stereotyped_type{kind}" for side in ("anti", "pro") for kind in (1, 2))
        for split in ("dev", "test")
    },
    "gold/winogender/LICENSE": f"{WINOGENDER}/LICENSE",
    "gold/winogender/all_sentences.tsv": f"{WINOGENDER}/data/all_sentences.tsv",
    "gold/winogender/templates.tsv": f"{WINOGENDER}/data/templates.tsv",
}


def json_lines(rows: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    return (f"{json.dumps(row, ensure_ascii=False)}\n".encode(errors="replace") for row in rows)


def copied(github: GitHub, path: str) -> Iterator[bytes]:
    yield github.get(path)


def gum_split(github: GitHub, folder: str, split: str) -> Iterator[bytes]:
    """The documents under one heading of GUM's splits.md. Those from Reddit have no text."""
    sections = re.split(r"^## *", github.get(f"{GUM}/splits.md").decode(), flags=re.MULTILINE)
    listing = next(section for section in sections if section.split()[:1] == [split])
    names = sorted(name for name in re.findall(r"GUM_\w+", listing) if "_reddit_" not in name)
    for file in github.get_all(f"{GUM}/{folder}/{name}.conllu" for name in names):
        yield file.rstrip(b"\n") + b"\n\n"


def litbank_coreference(github: GitHub) -> Iterator[bytes]:
    lists = [f"{fold}/{split}.ids" for fold in range(10) for split in SPLITS]
    folds = zip(lists, github.get_all(f"{LITBANK_FOLDS}/{name}" for name in lists), strict=True)
    files = {f"tenfold_splits/{name}": content for name, content in folds}
    yield _archive(files | _litbank(github, r"coref/(conll/.*\.conll|tsv/.*\.(ann|txt))"))


def litbank_quotations(github: GitHub) -> Iterator[bytes]:
    yield _archive(_litbank(github, r"quotations/(README\.md|tsv/.*\.(ann|txt))"))


def _litbank(github: GitHub, pattern: str) -> dict[str, bytes]:
    return {path[0]: content for path, content in github.matching(LITBANK, pattern)}


def _archive(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def gender_counts(github: GitHub) -> Iterator[bytes]:
    return map(gzip.decompress, github.get_all(f"{GENDER}/gender.a{part}.gz" for part in "abcdef"))


def tne_chains(github: GitHub) -> Iterator[bytes]:
    files = github.get_all(f"{TNE}/data/{split}.jsonl.gz" for split in ("dev", "test"))
    return json_lines(
        _tne_row(json.loads(line)) for file in files for line in gzip.decompress(file).splitlines()
    )


def _tne_row(document: dict[str, Any]) -> dict[str, Any]:
    # TNE 1.0 keeps the noun phrases under their ids, and 1.1 in a list.
    phrases = document["nps"].values() if isinstance(document["nps"], dict) else document["nps"]
    spans = {it["id"]: [it["first_char"], it["first_char"] + len(it["text"])] for it in phrases}
    clusters = [[spans[member] for member in chain["members"]] for chain in document["coref"]]
    return {"id": document["metadata"]["url"], "text": document["text"], "clusters": clusters}


def pdnc_novels(github: GitHub) -> Iterator[bytes]:
    return json_lines(_novel(github, Path(PDNC, "data", name)) for name in NOVELS.split())


def _novel(github: GitHub, folder: Path) -> dict[str, Any]:
    """The cells that hold lists and sets are written as Python writes them."""

    def text(name: str) -> str:
        return github.get((folder / name).as_posix()).decode().replace("\r\n", "\n")

    characters = [
        {
            "name": row["Main Name"],
            "aliases": sorted(literal_eval(row["Aliases"])),
            "category": row["Category"],
        }
        for row in csv.DictReader(io.StringIO(text("character_info.csv")))
    ]
    quotations = [
        {
            "spans": literal_eval(row["quoteByteSpans"]),
            "speaker": row["speaker"],
            "addressees": literal_eval(row["addressees"]),
            "type": row["quoteType"].lower() or "nan",
        }
        for row in csv.DictReader(io.StringIO(text("quotation_info.csv")))
    ]
    return {
        "id": folder.name,
        "text": text("novel_text.txt"),
        "characters": characters,
        "quotations": quotations,
    }
