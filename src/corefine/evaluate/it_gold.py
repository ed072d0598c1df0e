"""Labelled uses of *it*, from JSONL, UD CoNLL-U or Penn Treebank brackets."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corefine.errors import CorefineError
from corefine.evaluate.gold import filled_lines, malformed
from corefine.evaluate.gold_conllu import NON_COMMERCIAL_GUM_GENRES, gum_genre, read_sentences
from corefine.evaluate.it_penn import read_penn_its
from corefine.read.conllu import Sentence, Word
from corefine.read.inputs import find_inputs
from corefine.results import IT_LABELS

LABELS = (*IT_LABELS, "nonreferential")
"""The last is for sets that do not say which kind."""

_JSONL = (".jsonl", ".ndjson", ".json")
_PENN = (".mrg", ".ptb", ".parse", ".tree", ".trees")
_KNOWN = (*_JSONL, ".conllu", *_PENN)


@dataclass(frozen=True, slots=True)
class GoldIt:
    text: str
    start: int
    end: int
    label: str
    split: str = ""
    source: str = ""
    document: str = ""
    """Cross-validation keeps the examples of one document together."""
    commercial_ok: bool = True
    example_id: str = ""
    representative: bool = True
    """False for an example that was chosen for being hard or rare. Nothing is calibrated on those."""

    @property
    def allowed(self) -> list[bool]:
        """For each of IT_LABELS, whether this example may have it."""
        any_kind = self.label == "nonreferential"
        return [label == self.label or (any_kind and label != "referential") for label in IT_LABELS]


def read_gold_its(paths: Iterable[Path], splits: Iterable[str] = ()) -> list[GoldIt]:
    """With `splits`, only the JSONL rows of those splits."""
    paths, wanted = list(paths), set(splits)
    # A treebank's folders hold other files too.
    files = [
        file for path in paths for file in find_inputs([path]) if file == path or _suffix(file) in _KNOWN
    ]
    examples = [example for file in files for example in _read_file(file)]
    if not examples:
        names = ", ".join(map(str, paths))
        raise CorefineError(f"There is no labelled pronoun 'it' in {names}. Name an annotated file.")
    chosen = [example for example in examples if not wanted or example.split in wanted]
    if not chosen:
        present = ", ".join(sorted({example.split for example in examples})) or "none"
        raise CorefineError(
            f"No example is in the split {', '.join(sorted(wanted))}. Splits here: {present}."
        )
    return chosen


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _read_file(path: Path) -> Iterator[GoldIt]:
    suffix = _suffix(path)
    if suffix in _JSONL:
        return (_from_json(path, number, line) for number, line in filled_lines(path))
    if suffix == ".conllu":
        return read_ud_its(path)
    if suffix in _PENN:
        return (GoldIt(*found, source=path.name, document=str(path)) for found in read_penn_its(path))
    raise CorefineError(f"The format of {path} is unknown. Name a .jsonl, .conllu or .mrg file.")


def _from_json(path: Path, number: int, line: str) -> GoldIt:
    try:
        row: Any = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise malformed(path, number, f"not JSON ({error})") from error
    for key, kind in (("text", str), ("start", int), ("end", int), ("label", str)):
        if not isinstance(row, dict) or type(row.get(key)) is not kind:
            raise malformed(
                path, number, f"{key!r} is missing or is no {'string' if kind is str else 'integer'}"
            )
    text, start, end, label = row["text"], row["start"], row["end"], row["label"]
    if label not in LABELS:
        raise malformed(path, number, f"the label {label!r} is none of {', '.join(LABELS)}")
    if start < 0 or text[start:end].lower() != "it":
        raise malformed(path, number, f"characters {start} to {end} are {text[start:end][:40]!r}, not 'it'")
    # Ids such as "gum:GUM_news_iodine-4:3" name the document before the sentence.
    name = str(row.get("id", ""))
    document = name.rpartition("-")[0]
    split, source = str(row.get("split", "")), str(row.get("source", path.name))
    return GoldIt(
        text, start, end, label, split, source, document, row.get("commercial_ok") is not False, name
    )


def read_ud_its(path: Path) -> Iterator[GoldIt]:
    document, has_entities = "", False
    for sentence in read_sentences(path):
        document = sentence.comments.get("newdoc id", document)
        has_entities = has_entities or "global.Entity" in sentence.comments
        commercial_ok = gum_genre(document) not in NON_COMMERCIAL_GUM_GENRES
        for word in sentence.words:
            if word.span and word.columns[1].lower() == "it" and word.columns[3] == "PRON":
                if not word.columns[6].isdecimal() or word.columns[7] == "_":
                    raise malformed(path, word.line_number, "this 'it' has no head and relation")
                label = ud_label(sentence, word, has_entities)
                start = word.span[0]
                yield GoldIt(sentence.text, start, start + 2, label, "", path.name, document, commercial_ok)


def ud_label(sentence: Sentence, it: Word, has_entities: bool) -> str:
    """An `expl` beside a clausal subject or complement is extraposition, and beside a relative clause a
    cleft. Where the file marks every mention, an *it* that is none refers to nothing either."""
    if not it.columns[7].startswith("expl"):
        return "other_expletive" if has_entities and "Entity=" not in it.columns[9] else "referential"
    heads = {it.columns[6]}
    heads |= {
        word.columns[0] for word in sentence.words if word.columns[6] in heads and word.columns[7] == "xcomp"
    }
    relations = {word.columns[7] for word in sentence.words if word.columns[6] in heads}
    if "advcl:relcl" in relations and not any(relation.startswith("csubj") for relation in relations):
        return "cleft"
    if any(relation.startswith(("csubj", "ccomp")) for relation in relations):
        return "extraposition"
    return "cleft" if "acl:relcl" in relations else "other_expletive"
