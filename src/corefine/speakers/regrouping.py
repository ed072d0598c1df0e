"""Chains that are being redrawn by who speaks to whom."""

from itertools import count

import numpy as np

from corefine.link.links import Linked
from corefine.parse.syntax import Syntax
from corefine.speakers.scene import Scene
from corefine.voices.layout import Voices


class Regrouping:
    def __init__(self, syntax: Syntax, voices: Voices, linked: Linked) -> None:
        self._linked = linked
        self.groups = linked.chain_numbers()
        self.scene = Scene(syntax, voices, linked.markables, np.array(self.groups))
        """With the chains as they were."""
        self._moved: dict[int, float] = {}
        self._unused = count(len(self.groups))
        self._set_apart: dict[object, int] = {}

    def new_group(self) -> int:
        return next(self._unused)

    def move(self, mention: int, group: int, score: float) -> None:
        self.groups[mention], self._moved[mention] = group, score

    def set_apart(self, mention: int, reason: object) -> None:
        """Mentions that are set apart for an equal reason stay together."""
        if reason not in self._set_apart:
            self._set_apart[reason] = self.new_group()
        self.groups[mention] = self._set_apart[reason]

    def linked(self) -> Linked:
        return self._linked.regrouped(self.groups, self._moved)
