"""One correction, and its form in JSON. Each names places by their words too, so that it cannot slip."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

SUBJECTS = {
    "same_as": "mention",
    "not_same_as": "mention",
    "speaker": "quotation",
    "not_speaker": "quotation",
    "merge_with": "entry",
    "split_from": "entry",
    "name": "entry",
    "drop": "entry",
}
"""The key that tells each kind, and the key of what that kind corrects."""
SAMPLES = ("replacement", "speaker", "join")
_MAY_BE_NULL = ("same_as", "speaker")
_ACROSS_DOCUMENTS = ("merge_with", "split_from")


class Words(NamedTuple):
    start: int
    end: int
    text: str

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end

    def are_in(self, text: str) -> bool:
        return text[self.start : self.end] == self.text


@dataclass(frozen=True, slots=True)
class Correction:
    kind: str
    """A key of SUBJECTS."""
    doc_id: str
    subject: Words
    """A mention, a quotation, or any mention of a catalogue's entry."""
    other: Words | None = None
    other_doc_id: str = ""
    """Only for `merge_with` and `split_from`."""
    name: str = ""
    sample: str = ""
    """One of SAMPLES, if the case was dealt at random."""
    line: int = field(default=0, compare=False)

    @property
    def is_of_catalogue(self) -> bool:
        return SUBJECTS[self.kind] == "entry"

    @property
    def confirms(self) -> bool:
        """Whether it says that its two places belong together."""
        return self.other is not None and self.kind in ("same_as", "speaker", "merge_with")

    def places(self) -> Iterator[tuple[str, Words]]:
        """Each with the id of its document."""
        yield self.doc_id, self.subject
        if self.other:
            yield self.other_doc_id or self.doc_id, self.other

    def mention_spans(self) -> list[tuple[int, int]]:
        """Of a link or a speaker, without white space at the edges."""
        named = (self.other,) if SUBJECTS[self.kind] == "quotation" else (self.subject, self.other)
        return [
            (words.end - len(words.text.lstrip()), words.start + len(words.text.rstrip()))
            for words in named
            if words
        ]

    def to_dict(self) -> dict[str, Any]:
        value: object = self.other and list(self.other)
        if self.kind in _ACROSS_DOCUMENTS:
            value = {"doc_id": self.other_doc_id, "mention": value}
        value = {"name": self.name, "drop": True}.get(self.kind, value)
        sample = {"sample": self.sample} if self.sample else {}
        return {"doc_id": self.doc_id, SUBJECTS[self.kind]: list(self.subject), self.kind: value, **sample}

    @classmethod
    def from_dict(cls, record: object, line: int = 0) -> "Correction":
        """A ValueError says what is wrong with it. Unknown keys are ignored."""
        if not isinstance(record, Mapping):
            raise ValueError("it is no JSON object")
        kinds = [kind for kind, subject in SUBJECTS.items() if kind in record and subject in record]
        if len(kinds) != 1:
            raise ValueError(
                "it must have `mention` with `same_as` or `not_same_as`, `quotation` with `speaker` or "
                "`not_speaker`, or `entry` with one of `merge_with`, `split_from`, `name` and `drop`"
            )
        if (sample := record.get("sample", "")) not in ("", *SAMPLES):
            raise ValueError(f"`sample` is {sample!r:.40}. Use one of {', '.join(SAMPLES)}")
        [kind] = kinds
        subject = _words(record[SUBJECTS[kind]], SUBJECTS[kind])
        found = cls(kind, _id(record), subject, **_said(kind, record[kind]), sample=sample, line=line)
        if len(set(found.places())) < len(list(found.places())):
            raise ValueError(f"`{SUBJECTS[kind]}` and `{kind}` are the same place")
        return found


def _said(kind: str, value: object) -> dict[str, Any]:
    if kind == "drop":
        if value is not True:
            raise ValueError("`drop` must be true. To keep the entry, remove the line")
        return {}
    if kind == "name":
        if not isinstance(value, str) or not any(map(str.isalnum, value)):
            raise ValueError(f"`name` is {value!r:.40}. Give the new name as a string")
        return {"name": " ".join(value.split())}
    if kind in _ACROSS_DOCUMENTS:
        if not isinstance(value, Mapping):
            raise ValueError(f"`{kind}` must be an object with a `doc_id` and a `mention`")
        return {"other_doc_id": _id(value), "other": _words(value.get("mention"), "mention")}
    return {} if value is None and kind in _MAY_BE_NULL else {"other": _words(value, kind)}


def _id(record: Mapping) -> str:
    """A number stands for its digits, as it does in an input record."""
    if type(doc_id := record.get("doc_id")) not in (str, int):
        raise ValueError("it has no `doc_id`")
    return str(doc_id)


def _words(value: object, key: str) -> Words:
    match value:
        case [int(start), int(end), str(text)] if start >= 0 and text.strip():
            if end - start == len(text):
                return Words(int(start), int(end), text)
            raise ValueError(
                f"{text!r:.40} has {len(text)} characters, so it cannot run from {start} to {end}. "
                "Count code points, and leave out the end"
            )
    raise ValueError(f"`{key}` is {value!r:.60}. Give [start, end, words]")
