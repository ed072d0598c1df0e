"""Both linkers on hand-written trees, with hand-written models."""

from dataclasses import replace

import numpy as np
import pytest
from by_hand import LEXICON, analysis_of, stumps

from corefine.calibration import calibrated
from corefine.encode.encoder import Reading
from corefine.encode.inputs import CLASSES
from corefine.link.analysis import Encoding
from corefine.link.candidates import GROUPS
from corefine.link.encoded.linker import EncoderLinker
from corefine.link.links import Link
from corefine.link.parsed.linker import ParserLinker
from corefine.link.parsed.network import PairNetwork, Ranges
from corefine.link.parsed.probes import PROBES
from corefine.mentions.finder import MarkableFinder, parsed_edges, ranked_edges
from corefine.results import ItDecision

MET = "Ann/NNP/nsubj/2/PERSON met/VBD/ROOT/2 Sue/NNP/dobj/2/PERSON ././punct/2"
SMILED = "She/PRP/nsubj/2 smiled/VBD/ROOT/2 ././punct/2"
NEVER, SILENT = stumps(("mentions_apart", 0, -9, -9)), stumps(("mentions_apart", 0, 0, 0))
FIRST_WORD = stumps(("b_place_in_sentence", 0, 6, -4))
FORESTS = {
    **dict.fromkeys(("left", "right"), stumps(("past_parsed", -1, -9, 0), ("past_parsed", 0, 0, -9))),
    "in_chain": stumps(("kind", 2, 2, -9)),
    **dict.fromkeys(GROUPS, NEVER),
}


def parser_linker(network_says=0.0, **forests):
    nothing = np.zeros(0, np.float32)
    ranges = Ranges(nothing.astype(np.int64), nothing, nothing)
    network = PairNetwork(
        ranges, nothing.reshape(0, 1), np.zeros(1, np.float32), np.float32([0, network_says])
    )
    arrays = {"probes": np.zeros((2 * 96 + 2 * 300 + 1, len(PROBES)), np.float32)}
    for group in GROUPS:
        arrays |= network.as_arrays(group)
    return ParserLinker(FORESTS | forests, arrays, MarkableFinder(ranked_edges(FORESTS | forests), LEXICON))


def encoder_linker(**forests):
    return EncoderLinker(FORESTS | {"pronoun": SILENT} | forests, {}, MarkableFinder(parsed_edges, LEXICON))


class PairTable:
    """Says of two spans, by their numbers, what the encoder would."""

    def __init__(self, scores):
        self.scores = scores

    def compare(self, _, later, earlier):
        scores = np.float32([self.scores.get(pair, -9) for pair in zip(later, earlier, strict=True)])
        return scores, scores


def read(analysis, spans, scores):
    first, stop = np.array(spans).T
    logits, classes = (
        np.full((len(spans), 3), 5, np.float32),
        np.zeros((len(spans), len(CLASSES)), np.float32),
    )
    classes[:, CLASSES.index("person")] = 5
    reading = Reading(first, stop, logits, classes, None, None, None)
    return replace(analysis, encoding=Encoding(PairTable(scores), reading))


def phrases(linker, analysis, least=2):
    [linked] = linker.link([analysis])
    texts = [" ".join(analysis.syntax.words[m.first : m.stop]) for m in linked.markables]
    return [[texts[number] for number in chain] for chain in linked.chains() if len(chain) >= least]


@pytest.fixture
def plain():
    return analysis_of(MET, SMILED)


@pytest.fixture
def encoded(plain):
    """The encoder prefers Sue."""
    return read(plain, [(0, 1), (2, 3), (4, 5)], {(2, 1): 4, (2, 0): 2})


def test_the_parsers_linker_averages_trees_and_network(plain):
    assert phrases(parser_linker(pronoun=FIRST_WORD), plain) == [["Ann", "She"]]
    assert phrases(parser_linker(-12, pronoun=FIRST_WORD), plain) == []


def test_the_trees_correct_the_encoder(encoded):
    assert phrases(encoder_linker(), encoded) == [["Sue", "She"]]
    assert phrases(encoder_linker(pronoun=FIRST_WORD), encoded) == [["Ann", "She"]]


def test_the_chain_pass_corrects_the_pairs(encoded):
    assert phrases(encoder_linker(pronoun_chain=FIRST_WORD), encoded) == [["Ann", "She"]]


def test_a_noun_that_is_in_no_chain_is_no_candidate(plain, encoded):
    only_objects = stumps(("place_in_sentence", 0, -9, 2))
    assert phrases(parser_linker(pronoun=stumps(("rank", 0, 4, 9)), in_chain=only_objects), plain) == [
        ["Sue", "She"]
    ]
    assert phrases(encoder_linker(pronoun=FIRST_WORD, in_chain=only_objects), encoded) == [["Sue", "She"]]


def test_the_encoders_edges_come_first_and_the_parse_gives_the_rest():
    analysis = analysis_of("old/JJ/amod/2 Ann/NNP/nsubj/3/PERSON sold/VBD/ROOT/3 a/DT/det/5 boat/NN/dobj/3")
    assert phrases(parser_linker(), analysis, 1) == [["old Ann"], ["a boat"]]
    assert phrases(parser_linker(left=stumps(("length", 1, 9, 0))), analysis, 1) == [["Ann"], ["boat"]]
    assert phrases(encoder_linker(), read(analysis, [(1, 2)], {}), 1) == [["Ann"], ["a boat"]]


def test_an_it_that_refers_to_nothing_is_no_mention():
    rains = "It/PRP/nsubj/2 rains/VBZ/ROOT/2"
    empty = analysis_of(rains, it={0: ItDecision(0, 2, "other_expletive", 0.9)})
    assert phrases(parser_linker(), analysis_of(rains), 1) == [["It"]]
    assert phrases(parser_linker(), empty, 1) == phrases(encoder_linker(), read(empty, [(0, 1)], {}), 1) == []


def test_a_link_points_back_in_the_text_even_from_a_pronoun_that_points_ahead():
    analysis = analysis_of(
        "In/IN/prep/5 her/PRP$/poss/3 book/NN/pobj/1 Ann/NNP/nsubj/5/PERSON wrote/VBD/ROOT/5 ././punct/5"
    )
    linker = parser_linker(pronoun=stumps(("b_name_length", 0, -9, 9)))
    assert phrases(linker, analysis) == [["her", "Ann"]]


def test_documents_that_are_linked_together_do_not_meet(plain):
    linker = parser_linker(pronoun=FIRST_WORD)
    documents = [analysis_of(MET), analysis_of(SMILED), analysis_of("Go/VB/ROOT/1"), plain]
    assert linker.link(documents) == [linker.link([document])[0] for document in documents]
    assert [sum(map(bool, linked.links)) for linked in linker.link(documents)] == [0, 0, 0, 1]


def test_linking_leaves_its_input_as_it_was(encoded):
    tensor = encoded.syntax.contexts.copy()
    assert encoder_linker().link([encoded]) == encoder_linker().link([encoded])
    assert (encoded.syntax.contexts == tensor).all()


@pytest.mark.parametrize(
    ("feature", "link", "score"),
    [
        ("by_speaker", Link(0, 1.0, "model"), 0.5),
        ("by_speaker", Link(0, 0.9, "speaker"), 0.8808),
        ("by_speaker", Link(0, 1.0, "speaker"), 1.0),
        ("by_speaker", Link(0, 1.0, "names"), 1.0),
        ("sentences_apart", Link(0, 0.9, "model"), 0.8808),
        ("sentences_apart", Link(0, 0.9, "speaker"), 0.9),
    ],
)
def test_every_guess_is_calibrated_by_a_model_that_knows_its_kind(plain, feature, link, score):
    linker = parser_linker(score=stumps((feature, 0, 0, 2)))
    linked = replace(linker.link([plain])[0], links=[None, None, link])
    assert calibrated(linker, [plain], [linked])[0].links == [None, None, replace(link, score=score)]
    assert linked.links[2] == link
