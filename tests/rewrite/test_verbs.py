"""Put a pronoun for the subject of a sentence and resolve it: the verbs must come back as they were."""

import random
import re
from pathlib import Path

from by_hand import marked
from rewriting import rewritten

from corefine.parse.syntax import Syntax
from corefine.parse.tags import SUBJECTS

ROOT = Path(__file__).parents[2]
SOURCES = [*sorted((ROOT / "examples").glob("*.txt")), *sorted((ROOT / "tools" / "coref").glob("*.txt"))]
CONTRACTED = {"is": "'s", "has": "'s", "would": "'d", "had": "'d", "will": "'ll", "are": "'re", "have": "'ve"}
PLURAL = {"is": "are", "was": "were"}
# An opening that shows the number of its subject, the pronoun, and whether that takes plural verbs.
SINGULAR_SUBJECTS = [("{Tom}1 is here.", "he", False), ("{Sam}1 is here.", "they", True)]
PLURAL_SUBJECTS = [("{The sailors}1 came.", "they", False), ("{Democrats}1 came.", "they", False)]


def predicates(parser, chance):
    """From the verb on: each predicate, the same with plural verbs, and whether it has those already."""
    text = re.sub(r"\[|\]\d+", "", " ".join(path.read_text(encoding="utf-8") for path in SOURCES))
    sentences = [s for s in re.split(r"(?<=[.?!])\s+", text) if re.fullmatch(r"[\w ,]{20,150}\.", s)]
    for parsed in parser.parse(chance.sample(sentences, 400), entities=False):
        syntax = Syntax(parsed)
        root = syntax.labels.index("ROOT")
        own = [
            verb
            for verb in syntax.conjuncts(root)
            if verb == root or syntax.child(verb, (*SUBJECTS, "expl")) < 0
        ]
        finite = [verb if (aux := syntax.child(verb, ("aux", "auxpass"))) < 0 else aux for verb in own]
        if not 0 <= syntax.child(root, SUBJECTS) < finite[0]:
            continue
        words = [token.text_with_ws for token in parsed.doc]
        plural = words.copy()
        for verb in finite:
            if syntax.tags[verb] == "VBZ" or syntax.lowers[verb] == "was":
                form = PLURAL.get(syntax.lowers[verb], syntax.lemmas[verb])
                plural[verb] = words[verb].replace(syntax.words[verb], form)
        is_plural = syntax.tags[finite[0]] == "VBP" or syntax.lowers[finite[0]] == "were"
        if syntax.lowers[finite[0]] != "am":
            yield "".join(words[finite[0] :]), "".join(plural[finite[0] :]), is_plural


def test_the_verb_comes_back_as_it_was(parser):
    chance, outcomes, faults = random.Random(0), [], []
    for predicate, with_plural_verbs, is_plural in predicates(parser, chance):
        opening, pronoun, changes = chance.choice(PLURAL_SUBJECTS if is_plural else SINGULAR_SUBJECTS)
        verb, _, rest = (with_plural_verbs if changes else predicate).partition(" ")
        said = (
            f"{CONTRACTED[verb]} {rest}"
            if verb in CONTRACTED and chance.random() < 0.7
            else f" {verb} {rest}"
        )
        found = rewritten(*marked(parser, f"{opening} {{{pronoun.title()}}}1{said}"))
        subject = opening[1 : opening.index("}")]
        allowed = [f"{subject} {predicate}", *([f"{subject}{said}"] if said.startswith("'s") else [])]
        outcomes.append(bool(found.substitutions))
        if found.substitutions and found.resolved_text.partition(". ")[2].strip() not in allowed:
            faults.append(found.resolved_text)
    assert faults == []
    assert len(outcomes) > 200
    assert sum(outcomes) > 0.85 * len(outcomes)
