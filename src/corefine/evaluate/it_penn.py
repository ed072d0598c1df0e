"""Each *it* of a file of Penn Treebank brackets, labelled by `*EXP*` and `-CLF`.

The treebank does not mark weather, time or idiomatic *it*, so those count as referential.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from corefine.evaluate.gold import malformed, numbered_lines
from corefine.source.tokens import detokenize

_PIECE = re.compile(r"[()]|[^\s()]+")
_ESCAPE = re.compile(r"\\(?=[/*])")


@dataclass(slots=True)
class _Node:
    parent: "_Node | None"
    line_number: int
    label: str | None = None
    word: str = ""
    children: list["_Node"] = field(default_factory=list)


def read_penn_its(path: Path) -> Iterator[tuple[str, int, int, str]]:
    """The sentence, the offsets of the *it* in it, and its label."""
    for leaves in _read_trees(path):
        spoken = [leaf for leaf in leaves if leaf.label not in ("-NONE-", "-DFL-", "CODE")]
        text, spans = detokenize([[_ESCAPE.sub("", leaf.word) for leaf in spoken]])
        for leaf, (start, end) in zip(spoken, spans, strict=True):
            if leaf.word.lower() == "it" and leaf.label == "PRP":
                yield text, start, end, _label(leaf)


def _label(it: _Node) -> str:
    # (NP-SBJ (NP (PRP It)) (S (-NONE- *EXP*-1))): the trace is a sister of the pronoun or of its NP.
    phrase = it
    while phrase.parent and (phrase.parent.label or "").startswith("NP"):
        sisters = [child for child in phrase.parent.children if child is not phrase]
        if any(_is_trace(sister) for sister in sisters):
            return "extraposition"
        if sisters:
            break
        phrase = phrase.parent
    clause = phrase.parent.label or "" if phrase.parent else ""
    return "cleft" if "-SBJ" in (phrase.label or "") and "-CLF" in clause else "referential"


def _is_trace(node: _Node) -> bool:
    while len(node.children) == 1:
        node = node.children[0]
    return node.word.startswith("*EXP*")


def _read_trees(path: Path) -> Iterator[list[_Node]]:
    """The leaves of each tree."""
    node: _Node | None = None
    leaves: list[_Node] = []
    for number, line in numbered_lines(path):
        # The treebank's own files may open with a banner of *x* lines.
        if node is None and line.startswith(("*x*", "#")):
            continue
        for piece in _PIECE.findall(line):
            if piece == "(":
                if node and (node.word or (node.label is None and node.parent)):
                    raise malformed(path, number, "a bracket opens where one should close, or lacks a label")
                child = _Node(node, number)
                if node:
                    node.label = node.label or ""
                    node.children.append(child)
                node = child
            elif node is None:
                raise malformed(path, number, f"{piece[:40]!r} stands outside any tree")
            elif piece == ")":
                node = node.parent
                if node is None:
                    yield leaves
                    leaves = []
            elif node.label is None:
                node.label = piece
            elif node.word or node.children:
                raise malformed(path, number, f"the word {piece[:40]!r} has no tag of its own")
            else:
                node.word = piece
                leaves.append(node)
    while node and node.parent:
        node = node.parent
    if node:
        raise malformed(path, node.line_number, "the tree that starts here is never closed")
