import json

import pytest
from by_hand import syntax_of
from spacy.lang.en import English
from spacy.tokens import Doc

from corefine.index.building.build import Recipe, build_index
from corefine.index.building.extras import Extras
from corefine.index.building.resources import Resources
from corefine.index.store import open_index
from corefine.it.classifier import ItClassifier
from corefine.it.context import find_contexts
from corefine.it.paper.candidates import read_it
from corefine.parse.syntax import Syntax

VOCAB = English().vocab


@pytest.fixture(scope="session")
def tagged():
    """Reads the first *it* of "word/TAG" or "word/TAG/lemma" tokens, with no parser to go wrong."""

    def read(text):
        tokens = [token.split("/") for token in text.split()]
        words = [token[0] for token in tokens]
        doc = Doc(
            VOCAB,
            words=words,
            tags=[token[1] for token in tokens],
            lemmas=[token[2] if len(token) > 2 else token[0].lower() for token in tokens],
            heads=[0] * len(words),
            deps=["ROOT"] + ["dep"] * (len(words) - 1),
        )
        return read_it(next(find_contexts(syntax_of(doc))))

    return read


@pytest.fixture(scope="session")
def parsed_reading(parser):
    return lambda text: read_it(next(find_contexts(Syntax(parser.parse([text], entities=False)[0]))))


@pytest.fixture(scope="session")
def starter():
    return open_index()


@pytest.fixture(scope="session")
def fast_classifier(starter):
    return ItClassifier(starter, fast=True)


@pytest.fixture(scope="session")
def decide(parser, starter):
    """The decisions for one text, in order."""
    default = ItClassifier(starter)
    return lambda text, classifier=default: list(
        classifier.classify([Syntax(*parser.parse([text]))])[0].values()
    )


@pytest.fixture(scope="session")
def small_index(tmp_path_factory):
    """With Lucene and KenLM. "It is clear that the" occurs 12 times, and "this is clear that the" once."""
    things = ["boat", "mill", "road", "barn", "gate", "roof", "pump", "cart", "wall", "well", "lamp", "door"]
    texts = [f"It is clear that the {thing} has been sold to the town." for thing in things]
    texts += [f"He said that the {thing} was in need of repair." for thing in things]
    texts += ["This is clear that the mayor has seen.", "It said that the work on the bridge was done."]
    folder = tmp_path_factory.mktemp("small")
    corpus = folder / "corpus.jsonl"
    corpus.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return build_index(Recipe([corpus], extras=Extras(lucene=True, lm=True)), folder / "index", Resources(1))
