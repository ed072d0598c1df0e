"""`nlp.add_pipe("corefine")`. spaCy imports this module at every start, so it loads nothing until used."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup, Token

from corefine.errors import check_choice
from corefine.results import METHODS
from corefine.rewrite.policy import MIN_CONFIDENCE, Policy

if TYPE_CHECKING:
    from corefine.pipeline import Resolver
    from corefine.results import Resolution

SPAN_PREFIX = "coref_clusters_"
_STORED = ("coref_clusters", "coref_scores", "resolved_text")
# In `Doc.user_data`: the offsets at which the narrowest chained mention changes, and its chain and score.
_STRETCHES = "corefine.stretches"
_PARSING_PIPES = {"tok2vec", "tagger", "parser", "ner"}
_DEFAULTS: dict[str, Any] = {
    "index": None,
    "model": None,
    "method": "model",
    "gender_table": None,
    "names": None,
    "fast": False,
    "min_confidence": MIN_CONFIDENCE,
    "replace": [],
}


class CorefineComponent:
    """Holds only settings, so that it pickles for `n_process` and needs nothing stored by `to_disk`."""

    def __init__(self, name: str, settings: dict[str, Any], nlp: Language) -> None:
        check_choice("method", settings["method"], METHODS)
        Policy.of(settings["min_confidence"], settings["replace"])
        self.name, self._settings, self._nlp = name, tuple(settings.items()), nlp

    def __call__(self, doc: Doc) -> Doc:
        """There is no `pipe`, so spaCy calls this for each Doc, and hands any error to the error handler."""
        resolver = _resolver(self._settings)
        return _annotate(doc, resolver.resolve_parsed(doc) if self._follows_stock() else resolver(doc.text))

    def _follows_stock(self) -> bool:
        """Whether the model that corefine parses with has already analysed each Doc."""
        from corefine.parse.parser import load_parser

        names = self._nlp.pipe_names
        before = names[: names.index(self.name)] if self.name in names else []
        return _PARSING_PIPES.issubset(before) and load_parser().is_model_of(self._nlp)


@cache
def _resolver(settings: tuple[tuple[str, Any], ...]) -> "Resolver":
    from corefine.pipeline import load

    return load(**dict(settings))


def _annotate(doc: Doc, resolution: "Resolution") -> Doc:
    _register_extensions()
    chains = resolution.chains
    doc._.coref_clusters = [[(mention.start, mention.end) for mention in chain] for chain in chains]
    doc._.coref_scores = [[mention.score for mention in chain] for chain in chains]
    doc._.resolved_text = resolution.resolved_text
    doc.user_data[_STRETCHES] = _stretches(doc)
    for key in [key for key in doc.spans if key.startswith(SPAN_PREFIX)]:
        del doc.spans[key]
    for number, spans in enumerate(_chain_spans(doc), start=1):
        key = f"{SPAN_PREFIX}{number}"
        doc.spans[key] = _AnchoredGroup(doc, key, spans)
    return doc


class _AnchoredGroup(SpanGroup):
    """Stays on its characters when tokens are merged or split, which spaCy's own groups do not. A group
    that the user has edited is left alone."""

    def __init__(self, doc: Doc, name: str, spans: list[Span]) -> None:
        super().__init__(doc, name=name, spans=spans)
        self._offsets = [(span.start_char, span.end_char) for span in spans]
        self._note_places()

    def __getitem__(self, number: int) -> Span:
        self._follow_tokens()
        return super().__getitem__(number)

    def __iter__(self) -> Iterator[Span]:
        self._follow_tokens()
        return self._stored()

    def to_bytes(self) -> bytes:
        self._follow_tokens()
        return super().to_bytes()

    def _stored(self) -> Iterator[Span]:
        return map(super().__getitem__, range(len(self)))

    def _note_places(self) -> None:
        self._places, self._unedited = list(map(_place, self._stored())), super().to_bytes()

    def _follow_tokens(self) -> None:
        doc = self.doc
        have_moved = any(_place(doc[place[0] : place[1]]) != place for place in self._places)
        if have_moved and super().to_bytes() == self._unedited:
            for number, offsets in enumerate(self._offsets):
                self[number] = doc.char_span(*offsets, alignment_mode="expand")  # type: ignore[index]
            self._note_places()


def _place(span: Span) -> tuple[int, int, int, int]:
    return span.start, span.end, span.start_char, span.end_char


def _chain_spans(doc: Doc) -> list[list[Span]]:
    """Made from character offsets at each call, so they stay right when tokens are merged or split."""
    return [
        [span for start, end in cluster if (span := doc.char_span(start, end, alignment_mode="expand"))]
        for cluster in doc._.coref_clusters or ()
    ]


def _stretches(doc: Doc) -> list[list[Any]]:
    mentions = [
        (start, end, number, score)
        for number, (cluster, scores) in enumerate(
            zip(doc._.coref_clusters, doc._.coref_scores, strict=True), 1
        )
        for (start, end), score in zip(cluster, scores, strict=True)
    ]
    edges: list[tuple[Any, ...]] = [(end, False, -start, None, None) for start, end, _, _ in mentions]
    edges += [(start, True, -end, number, score) for start, end, number, score in mentions]
    stretches: list[list[Any]] = [[0, None, None]]
    enclosing: list[tuple[int | None, float | None]] = [(None, None)]
    for offset, opens, _, number, score in sorted(edges, key=lambda edge: edge[:3]):
        if opens:
            enclosing.append((number, score))
        else:
            enclosing.pop()
        stretches.append([offset, *enclosing[-1]])
    return stretches


def _of_token(column: int, token: Token) -> Any:
    stretches = token.doc.user_data.get(_STRETCHES, [[0, None, None]])
    last = token.idx + len(token) - 1
    return stretches[bisect_right(stretches, last, key=lambda stretch: stretch[0]) - 1][column]


def _register_extensions() -> None:
    """For `n_process`, spaCy pickles the getters of all pipelines, so none may be a closure."""
    for name in _STORED:
        if not Doc.has_extension(name):
            Doc.set_extension(name, default=None)
    if not Doc.has_extension("coref_chains"):
        Doc.set_extension("coref_chains", getter=_chain_spans)
    for column, name in enumerate(("coref_chain", "coref_score"), start=1):
        if not Token.has_extension(name):
            Token.set_extension(name, getter=partial(_of_token, column))


@Language.factory(
    "corefine", default_config=_DEFAULTS, assigns=["doc.spans", *(f"doc._.{name}" for name in _STORED)]
)
def make_component(
    nlp: Language,
    name: str,
    index: str | None,
    model: str | None,
    method: str,
    gender_table: str | None,
    names: str | None,
    fast: bool,
    min_confidence: float,
    replace: list[str],
) -> CorefineComponent:
    _register_extensions()
    values = index, model, method, gender_table, names, fast, min_confidence, tuple(replace)
    return CorefineComponent(name, dict(zip(_DEFAULTS, values, strict=True)), nlp)
