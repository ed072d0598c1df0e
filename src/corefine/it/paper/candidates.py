"""The paper's syntactic filter (section 3): relaxed patterns for a clause that *it* may stand in for."""

from dataclasses import dataclass

from corefine.it.context import Context
from corefine.it.paper.clauses import WH_WORDS, Clause, find_clauses
from corefine.it.paper.matrix import BE, Matrix, find_matrix
from corefine.parse.tags import ADVERB_TAGS


@dataclass(frozen=True, slots=True)
class Construction:
    """An *it*, its matrix clause, and the clauses after that, in order."""

    context: Context
    matrix: Matrix
    clauses: tuple[Clause, ...]
    extraposed: Clause | None
    """The clause that *it* would stand in for. With one, this is a candidate for extraposition."""

    @property
    def focus(self) -> Clause | None:
        """The clause that says most about this *it*."""
        return self.extraposed or (self.clauses[0] if self.clauses else None)


def read_it(context: Context) -> Construction:
    matrix = find_matrix(context)
    clauses = find_clauses(context, matrix) if matrix.verb else ()
    return Construction(context, matrix, clauses, _choose_extraposed(context, matrix, clauses))


def _choose_extraposed(context: Context, matrix: Matrix, clauses: tuple[Clause, ...]) -> Clause | None:
    words = context.words
    if clauses and clauses[0].kind == "bare" and context.lemmas[matrix.verb] in ("take", "cost"):
        # "It took all the courage I had to ask": the first clause belongs to the noun.
        clauses = clauses[1:] if matrix.complements else clauses
    viable = [clause for clause in clauses if _is_viable(context, matrix, clause, clauses[0])]
    if len(viable) > 1 and viable[0].kind == "gerund" and viable[0].marker > matrix.stop:
        return viable[1]
    if len(viable) > 1 and words[viable[0].marker] in ("when", "if") and words[viable[1].marker] == "that":
        return viable[1]
    return viable[0] if viable else None


def _is_viable(context: Context, matrix: Matrix, clause: Clause, first: Clause) -> bool:
    if clause.kind in ("relative", "comparison"):
        return False
    word, distance = context.words[clause.marker], clause.marker - matrix.stop
    if matrix.role == "oblique":
        return distance == 0 and word == "that"
    if matrix.role == "object" and not matrix.complements:
        if context.words[matrix.stop : clause.marker] == ["for", "granted"]:
            return True
        return ADVERB_TAGS.issuperset(context.tags[matrix.stop : clause.marker]) and (
            clause.finite or context.words[matrix.verb] in ("worth", "suffice")
        )
    # "It is hard for people who rent to save": the relative clause is part of the subject.
    inside_subject = first.kind == "relative" and "for" in context.words[matrix.stop : first.marker]
    if clause is not first and first.finite and word != "that" and not inside_subject:
        return False
    skipped = context.words[matrix.stop : clause.marker]
    if "because" in skipped or skipped[-1:] in (["so"], ["and"], ["but"], ["or"]):
        return False
    # "It is time to go" is about the time: no clause could take the place of *it*.
    if matrix.predicate and context.words[matrix.predicate.content_word] == "time":
        return context.words[matrix.verb] not in BE and context.lemmas[matrix.verb] != "come"
    if word in WH_WORDS:
        # "It is unclear as to whether", "it is unclear at what point".
        governed = context.tags[clause.marker - 1] in ("IN", "TO")
        asked = matrix.predicate is not None and matrix.predicate.kind == "adjective" and distance <= 2
        return distance <= 4 and (asked or not governed)
    return True
