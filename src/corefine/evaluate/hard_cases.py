"""Short texts with the expected chains marked in place: `[Odette]1 painted [her]1 fence.`

Spans with one number belong together, spans with different numbers do not, and 0 means in no chain.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

from corefine.evaluate.gold import Span, filled_lines, malformed
from corefine.results import Resolution

EVERY_PRONOUN: dict[str, Any] = {"min_confidence": 0.0, "replace": ("quotations", "participants")}
"""The arguments of `load` that a case's resolved text assumes."""

_MARK = re.compile(r"\[|\]([0-9]+)")


@dataclass(frozen=True, slots=True)
class HardCase:
    kind: str
    text: str
    marks: dict[Span, int]
    resolved: str | None = None
    line: int = 0

    @classmethod
    def from_marked(
        cls, marked: str, kind: str = "", resolved: str | None = None, line: int = 0
    ) -> "HardCase":
        marks: dict[Span, int] = {}
        starts: list[int] = []
        removed = 0
        for mark in _MARK.finditer(marked):
            position = mark.start() - removed
            removed += len(mark[0])
            if mark[0] == "[":
                starts.append(position)
            elif starts:
                marks[starts.pop(), position] = int(mark[1])
            else:
                raise ValueError(f"{mark[0]} closes a span that was never opened")
        if starts:
            raise ValueError("a [ is never closed by ] and a number")
        return cls(kind, _MARK.sub("", marked), marks, resolved, line)

    def fault(self, resolution: Resolution) -> str | None:
        """The first way in which `resolution` is wrong. Spans must match exactly."""
        chain_of = {(m.start, m.end): m.entity_id for chain in resolution.chains for m in chain}
        for span, number in self.marks.items():
            if number == 0 and span in chain_of:
                return f"{self._quote(span)} is in a chain"
        for first, second in combinations(sorted(self.marks), 2):
            belong = self.marks[first] == self.marks[second] != 0
            linked = first in chain_of and chain_of[first] == chain_of.get(second)
            if belong != linked:
                state = "linked" if linked else "not linked"
                return f"{self._quote(first)} and {self._quote(second)} are {state}"
        if self.resolved is not None and resolution.resolved_text != self.resolved:
            return f"the resolved text is {resolution.resolved_text!r}"
        return None

    def _quote(self, span: Span) -> str:
        return f"{self.text[slice(*span)]!r} at {span[0]}"


def read_hard_cases(path: Path) -> Iterator[HardCase]:
    for number, line in filled_lines(path):
        try:
            row = json.loads(line)
            if not isinstance(row, dict) or not isinstance(row.get("marked"), str):
                raise ValueError(
                    'there is no text under "marked" (`corefine score it` takes labelled uses of it)'
                )
            yield HardCase.from_marked(
                row["marked"], str(row.get("kind", f"line {number}")), row.get("resolved"), number
            )
        except (ValueError, RecursionError) as error:
            raise malformed(path, number, str(error)) from error
