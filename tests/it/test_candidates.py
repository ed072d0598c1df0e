import numpy as np
import pytest
from by_hand import syntax_of
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.lang.en import English
from spacy.tokens import Doc

from corefine.it.context import find_contexts
from corefine.it.counts import all_queries
from corefine.it.evidence import fluency_phrases
from corefine.it.paper.candidates import read_it
from corefine.it.paper.paice_husk import paice_husk
from corefine.it.traits import key_tokens, measures, traits
from corefine.link.paper.lappin_leass import pleonastic_tokens
from corefine.parse.syntax import Syntax


@pytest.mark.parametrize(
    ("text", "verb", "predicate", "kind"),
    [
        ("It is wise to lock the gate.", "is", "wise", "infinitive"),
        ("It would not be wise for the town to borrow.", "be", "wise", "for-infinitive"),
        ("It was strange seeing the old harbour.", "was", "strange", "gerund"),
        ("It has been a pleasure meeting you.", "been", "pleasure", "gerund"),
        ("It isn't clear whether the ferry will sail.", "is", "clear", "conjunction"),
        ("It's obvious prices will rise.", "'s", "obvious", "bare"),
        ("It appears the crew left early.", "appears", None, "bare"),
        ("It has long been believed that the well is dry.", "believed", None, "conjunction"),
        ("It seems to be hard to hire a pilot.", "be", "hard", "infinitive"),
        ("It's going to take a while to mend the nets.", "take", "while", "infinitive"),
        ("Isn't it odd that nobody called?", "is", "odd", "conjunction"),
        ("Does it make sense to wait?", "make", "sense", "infinitive"),
        ("The fog makes it harder for boats to dock.", "makes", "harder", "for-infinitive"),
        ("We owe it to the crew to ask.", "owe", "to", "infinitive"),
        ("See to it that the lamp is lit.", "see", None, "conjunction"),
        ("She knows how hard it is to row upstream.", "is", "hard", "infinitive"),
        ("It is, in my view, essential that we vote.", "is", "essential", "conjunction"),
        ("It is by no means certain that he knew.", "is", "certain", "conjunction"),
        ("It is hard for people who rent to save money.", "is", "hard", "for-infinitive"),
        ("I think its a shame that she left.", "'s", "shame", "conjunction"),
    ],
)
def test_candidates(parsed_reading, text, verb, predicate, kind):
    reading = parsed_reading(text)
    words, matrix = reading.context.words, reading.matrix
    assert words[matrix.verb] == verb
    assert (words[matrix.predicate.head] if matrix.predicate else None) == predicate
    assert reading.extraposed.kind == kind


@pytest.mark.parametrize(
    "text",
    [
        "She bought it.",
        "It is expected to open in May.",
        "It is a boat that leaks.",
        "They sold it to pay the rent.",
        "It closed early because we wanted to leave.",
        "It is red. To paint the door took a day.",
        "It is time to go.",
    ],
)
def test_what_is_no_candidate(parsed_reading, text):
    assert parsed_reading(text).extraposed is None


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("The IT department fixed it.", 1),
        ("WE FIXED IT TODAY.", 1),
        ("IT was a cold night.", 1),
        ("She said IT'S FINE.", 1),
        ("She studied IT and works in IT.", 0),
        ("THE IT DEPARTMENT IS CLOSED", 0),
        ("The firm did its best to keep its right to appeal.", 0),
        ("Its not my fault.", 1),
        ("Itself, it's an item.", 1),
    ],
)
def test_what_counts_as_the_pronoun(parser, text, found):
    assert len(list(find_contexts(Syntax(parser.parse([text])[0])))) == found


VOCAB = English().vocab
WORDS = """it its is 's be was has would to that for who how if as like because not too a the my worth time
up of kind bit all , ( ) - | _ take make seems going hard thing meeting okay 3"""
TAGS = "PRP PRP$ VBZ VBD VB VBN VBG MD TO IN WDT DT JJ RB RBR NN NNS NNP CD RP HYPH POS UH , ."
DEPS = "nsubj dobj attr aux ccomp xcomp prep relcl"
TOKENS = st.tuples(*(st.sampled_from(choices.split()) for choices in (WORDS, TAGS, DEPS)), st.integers(0, 99))


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.lists(TOKENS, max_size=3), st.lists(TOKENS, max_size=9))
def test_any_tags_and_any_tree_give_queries_that_the_index_answers(starter, before, after):
    words, tags, deps, heads = map(list, zip(*before, ("it", "PRP", "nsubj", 0), *after, strict=True))
    heads = [head % max(at, 1) for at, head in enumerate(heads)]
    doc = Doc(VOCAB, words=words, tags=tags, lemmas=words, heads=heads, deps=["ROOT", *deps[1:]])
    readings = list(map(read_it, find_contexts(syntax_of(doc))))
    assert len(readings) >= words.count("it")
    for reading in readings:
        assert all(
            count >= 0 for count, _ in starter.counter().estimate_many([*all_queries(reading).values()])
        )
        assert all(-1 <= token < len(doc) for token in key_tokens(reading))
        assert traits(reading) and np.nanmax(measures(reading)) <= len(doc) + 1
        assert bool(fluency_phrases(reading)) == (reading.extraposed is not None)
        assert paice_husk(reading.context)[1]
    assert pleonastic_tokens(syntax_of(doc)) <= set(range(len(doc)))
