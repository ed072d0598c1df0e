"""One row for each *it*, by rule from four sets' annotation. tools/it/corrections.tsv names their ids."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from corefine.evaluate.gold_conllu import NON_COMMERCIAL_GUM_GENRES, gum_genre, read_sentences
from corefine.evaluate.it_gold import ud_label
from corefine.read.conllu import Word
from corefine.source.tokens import detokenize
from sources.github import GitHub

QA_IT = "emorynlp/qa-it/f7dc4f0/qa-it-v1.0.tsv"
PARCOR = "chardmeier/parcor-full/3b46e86"
PARCOR_DOCUMENTS = {
    "DiscoMT": "000_1756 001_1819 002_1825 003_1894 005_1938 006_1950 007_1953 009_2043 010_205 011_2053",
    "TED": "000_779 001_769 003_799 004_767 005_790 007_783 008_824 010_837",
    "news": "04 05 07 08 10 13 16 17 18 19 21 22 23 24",
}
_SPLITS = {"gum": ("dev", "test", "train"), "ewt": ("train", "dev", "test")}
_QA_IT_CLASSES = {"1": "nonreferential", "2": "referential", "3": "referential"}
"""Class 4 marks an error in the text."""
_ANSWER = ">>>>>"
Row = dict[str, Any]


def treebank_rows(data: Path, source: str) -> Iterator[Row]:
    has_entities = source == "gum"
    for split in _SPLITS[source]:
        for sentence in read_sentences(data / "gold" / source / f"{split}.conllu.gz"):
            for word in filter(_is_meant_as_it, sentence.words):
                name, label = sentence.comments["sent_id"], ud_label(sentence, word, has_entities)
                if (
                    has_entities
                    and label == "referential"
                    and not re.search(r"Entity=[^|]*\(", word.columns[9])
                ):
                    label = "other_expletive"
                row = _row(source, f"{name}:{word.columns[0]}", split, sentence.text, word.span[0], label)
                yield row | {"commercial_ok": gum_genre(name) not in NON_COMMERCIAL_GUM_GENRES}


def _is_meant_as_it(word: Word) -> bool:
    """Not a false start, nor a slip for another word."""
    _, form, _, tag, _, _, _, relation, _, misc = word.columns
    is_slip = re.search(r"CorrectForm=(?![Ii]t(\||$))", misc)
    return (
        bool(word.span)
        and form.lower() == "it"
        and tag == "PRON"
        and relation != "reparandum"
        and not is_slip
    )


def qa_it_rows(github: GitHub) -> Iterator[Row]:
    """A line ends in the tokens of a question and its answer, with each [[it]] marked, and their classes."""
    for number, line in enumerate(github.get(QA_IT).decode().rstrip("\n").split("\n")):
        *_, text, classes = line.strip().split("\t")
        tokens = text.split()
        places = [place for place, token in enumerate(tokens) if token.lower() == "[[it]]"]
        for place in places:
            tokens[place] = tokens[place][2:-2]
        for place, kind in zip(places, classes.split(","), strict=False):
            # The tokenizer split *its* in two.
            if (label := _QA_IT_CLASSES.get(kind)) and tokens[place + 1 : place + 2] != ["s"]:
                yield _row(
                    "qait",
                    f"{number}:{place}",
                    "all",
                    *_spaced(tokens, _sentence_at(tokens, place), place),
                    label,
                )


def _sentence_at(tokens: list[str], place: int) -> range:
    ends = [end for end, token in enumerate(tokens) if token == _ANSWER or re.fullmatch(r"[.?!]+", token)]
    first = max((end + 1 for end in ends if end < place), default=0)
    last = min((end for end in ends if end > place), default=len(tokens) - 1)
    return range(first, last + (tokens[last] != _ANSWER))


def parcor_rows(github: GitHub) -> Iterator[Row]:
    """MMAX2 keeps a document's words, and each level of annotation, in a file of its own."""
    for part, names in PARCOR_DOCUMENTS.items():
        for name in names.split():
            files = (
                f"Basedata/{name}_words",
                f"Markables/{name}_sentence_level",
                f"Markables/{name}_coref_level",
            )
            contents = github.get_all(f"{PARCOR}/corpus/{part}/EN/{file}.xml" for file in files)
            for place, text, start, label in _mmax_its(*map(ElementTree.fromstring, contents)):
                yield _row("parcor", f"{part}/{name}:{place}", part, text, start, label)


def _mmax_its(
    words: ElementTree.Element, sentences: ElementTree.Element, mentions: ElementTree.Element
) -> Iterator[tuple[int, str, int, str]]:
    tokens = [word.text or "" for word in words]
    places = {word.get("id"): place for place, word in enumerate(words)}

    def extent(markable: ElementTree.Element) -> range:
        named = [places[name] for name in re.findall(r"word_\d+", markable.attrib["span"]) if name in places]
        return range(named[0], named[-1] + 1) if named else range(0)

    kinds = {extent(it): it.get("type") for it in mentions if it.get("mention") == "pronoun"}
    for sentence in map(extent, sentences):
        for place in sentence:
            if tokens[place].lower() == "it" and (word := range(place, place + 1)) in kinds:
                label = "nonreferential" if kinds[word] == "pleonastic" else "referential"
                yield place, *_spaced(tokens, sentence, place), label


def _spaced(tokens: list[str], sentence: range, place: int) -> tuple[str, int]:
    text, spans = detokenize([tokens[sentence.start : sentence.stop]])
    return text, spans[place - sentence.start][0]


def _row(source: str, name: str, split: str, text: str, start: int, label: str) -> Row:
    place = {"text": text, "start": start, "end": start + 2}
    return {"id": f"{source}:{name}", "source": source, "split": split, **place, "label": label}
