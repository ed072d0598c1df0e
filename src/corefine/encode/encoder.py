"""Run the encoder's graphs with ONNX Runtime.

Activations are rounded to int8 anew in each call. So a call never holds text of two documents, and a
document's result does not depend on its neighbours.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corefine.encode.facts import pair_facts
from corefine.encode.folder import ENCODER_FORMAT, TOKENIZER, stored_framing
from corefine.encode.inputs import MAX_WIDTH, READ_SCHEMES, Framing, Words, windows
from corefine.encode.passage import Passage
from corefine.encode.vocabulary import Vocabulary
from corefine.numeric.columns import Floats, Ints, group_starts
from corefine.parse.syntax import Syntax

# The least logit of a span that is kept, by scheme. The first scheme marks only what is in a chain, which
# one window cannot tell of a name that returns pages later; the others mark lone mentions too.
_LEAST_LOGITS = np.array([-4.5, -1.0, -1.0], dtype=np.float32)[:, None, None]
_BLOCK_SPANS = 48


@dataclass(frozen=True, slots=True)
class Reading:
    """The spans that may be mentions, in the order of the text, with offsets in the parser's tokens."""

    first: Ints
    stop: Ints
    logits: Floats
    """A column for each scheme."""
    classes: Floats
    """The logit of each of CLASSES."""
    it: Floats
    """For each token, the logits of the labels that it would have as an *it*."""
    vectors: NDArray[np.float16]
    words: tuple[Ints, Ints, Ints, Floats, Ints]
    """What `pair_facts` needs."""


class Encoder:
    """Safe to share between threads. The graphs are loaded when first needed."""

    def __init__(self, folder: Path) -> None:
        # A model that was trained on other conventions names the scheme that stands in for the first.
        self.schemes = [ENCODER_FORMAT.open(folder).get("scheme", 0), *range(1, READ_SCHEMES)]
        self._files = ENCODER_FORMAT.open(folder)["files"]
        self.folder, self.checksum = folder, ENCODER_FORMAT.checksum(folder)
        self._framing = stored_framing(folder)
        self._sessions: dict[str, Any] = {}

    def has_weights_of(self, other: "Encoder") -> bool:
        """As a user's copy of the shipped encoder has, though its manifest differs."""
        return self._files == other._files

    def read(self, syntax: Syntax) -> Reading:
        """`syntax` may not be empty."""
        return self.read_each([syntax])[0]

    def read_each(self, texts: Sequence[Syntax]) -> list[Reading]:
        """The large graph empties the processor's caches, so it takes every text's first window in a row."""
        passages = [Passage.of(each, np.arange(each.size), each.parsed.paragraph_starts) for each in texts]
        outputs = [self.read_windows(passage.words, self._framing) for passage in passages]
        begun = [chain([next(each)], each) for each in outputs]
        return list(map(self._reading, passages, begun))

    def _reading(self, passage: Passage, outputs: Iterator[list[Floats]]) -> Reading:
        it, parts, done = [], [], 0
        waiting: list[Floats] = []
        # It grows in place, so the vectors of a book are held once.
        span_vectors = bytearray()
        for vectors, it_logits in outputs:
            it.append(it_logits)
            held = np.concatenate([*waiting, vectors])
            # A span may end in the next window, so the last words wait for it.
            is_last = done + len(held) == len(passage.words.keys)
            ready = len(held) if is_last else max(len(held) - MAX_WIDTH, 0)
            *part, found = self._spans(passage, held, done, ready)
            parts.append(part)
            span_vectors += found.astype(np.float16).tobytes()
            waiting, done = [held[ready:]], done + ready
        first, width, logits, classes, attention = map(np.concatenate, zip(*parts, strict=True))
        return Reading(
            passage.opened[first],
            passage.closed[first + width - 1] + 1,
            logits,
            classes,
            np.concatenate(it)[passage.word_of_token],
            np.frombuffer(span_vectors, np.float16).reshape(len(first), found.shape[1]),
            (passage.words.keys, first, width, attention, np.cumsum(width) - width),
        )

    def read_it(self, syntax: Syntax, first: int, stop: int) -> Floats:
        """`Reading.it` for the tokens from `first` up to `stop`, which are read alone, as one paragraph."""
        passage = Passage.of(syntax, np.arange(first, stop), np.zeros(0, dtype=np.int64))
        found = self.read_windows(passage.words, self._framing)
        return np.concatenate([it for _, it in found])[passage.word_of_token]

    def compare(self, reading: Reading, later: Ints, earlier: Ints) -> tuple[Floats, Floats]:
        """For pairs of spans, sorted by `later`: the logit that they are one entity, and the score of the
        earlier as antecedent, less the log-probabilities of the two mentions."""
        scores = np.empty((2, len(later)), dtype=np.float32)
        for start, stop in pairwise([*group_starts(later)[::_BLOCK_SPANS].tolist(), len(later)]):
            sides = later[start:stop], earlier[start:stop]
            (ours, a), (theirs, b) = (np.unique(side, return_inverse=True) for side in sides)
            vectors = (reading.vectors[spans].astype(np.float32)[None] for spans in (ours, theirs))
            scores[:, start:stop] = self._run(
                "pairs", *vectors, a, b, pair_facts(*reading.words, *sides)[None]
            )
        return scores[0], scores[1]

    def read_windows(self, words: Words, framing: Framing) -> Iterator[list[Floats]]:
        """For each window: the vectors of its words, and their logits as an *it*."""
        for window in windows(words, self._vocabulary, framing):
            yield self._run(
                "words", window.ids[None], window.shapes[None], window.first[None], window.last[None]
            )

    def _spans(self, passage: Passage, words: Floats, offset: int, ready: int) -> tuple[NDArray, ...]:
        """The likely spans that begin in the first `ready` of `words` and cut no token."""
        logits = self._run("mentions", words[None], axis=1)[0][self.schemes, :ready]
        first, extra = np.nonzero((logits > _LEAST_LOGITS).any(axis=0))
        inside = first + extra < len(words)
        first, extra = first[inside], extra[inside]
        whole = (passage.opened[offset + first] >= 0) & (passage.closed[offset + first + extra] >= 0)
        first, extra = first[whole], extra[whole]
        # A graph takes no empty input, so one more span goes along.
        edges = (np.append(edge, 0)[None] for edge in (first, first + extra))
        vectors, heads, classes = (found[:-1] for found in self._run("spans", words[None], *edges))
        attention = heads[np.arange(MAX_WIDTH) <= extra[:, None]]
        return offset + first, extra + 1, logits[:, first, extra].T, classes, attention, vectors

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        ENCODER_FORMAT.open(self.folder, checksums=True)
        return Vocabulary.load(self.folder / TOKENIZER)

    def _run(self, graph: str, *inputs: NDArray, axis: int = 0) -> list[Floats]:
        """The outputs, without their `axis` for the batch of one."""
        if graph not in self._sessions:
            self._sessions[graph] = _open_session(self.folder / f"{graph}.onnx")
        session = self._sessions[graph]
        named = {slot.name: value for slot, value in zip(session.get_inputs(), inputs, strict=True)}
        return [output.squeeze(axis) for output in session.run(None, named)]


def _open_session(path: Path) -> Any:
    import onnxruntime

    # For a program that imported it before corefine.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
