import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from marked import resolution
from pytest import approx
from typer.testing import CliRunner
from udapi.core.document import Document

from corefine.cli.main import app
from corefine.errors import CorefineError
from corefine.evaluate.chain_scores import align_response, score_chains
from corefine.evaluate.datasets import read_gold
from corefine.evaluate.gold import GoldDocument
from corefine.evaluate.gold_gap import PronounCase
from corefine.evaluate.hard_cases import HardCase
from corefine.evaluate.official import write_official
from corefine.evaluate.pronoun_scores import linked_candidates, score_gap, score_winogender
from corefine.evaluate.scoring import ChainOptions, score_files


def gold(marked, genre=""):
    case = HardCase.from_marked(marked)
    clusters = [
        [span for span in sorted(case.marks) if case.marks[span] == n] for n in set(case.marks.values())
    ]
    cuts = [-1, *(at for at, character in enumerate(case.text) if character == " "), len(case.text)]
    tokens = [(cuts[index] + 1, cuts[index + 1]) for index in range(len(cuts) - 1)]
    return GoldDocument(
        "doc", genre, case.text, clusters, tokens, sentence_starts=list(range(0, len(tokens), 3))
    )


def case_for(text, pronoun, a, b, answer, case_id="c"):
    spans = [(text.rindex(word), text.rindex(word) + len(word)) for word in (pronoun, a, b)]
    return PronounCase(case_id, text, spans[0], spans[1], answer == "a", spans[2], answer == "b")


@pytest.mark.parametrize(
    ("marked", "linked"),
    [
        ("[The poet Ann Lee]1 met Bea's aunt and [she]1 sang", (True, False)),
        ("The poet Ann [Lee]1 met [Bea's]1 aunt and [she]1 sang", (True, True)),
        ("The poet Ann Lee met [[Bea's]2 aunt]1 and [she]1 sang", (False, False)),
        ("[The poet Ann Lee]1 met [Bea's]1 aunt and she sang", (False, False)),
    ],
)
def test_a_mention_stands_for_the_name_that_holds_its_head(marked, linked):
    answer = resolution(marked)
    assert linked_candidates(case_for(answer.text, "she", "Ann Lee", "Bea", "a"), answer) == linked


def test_gap_counts_each_name_as_a_decision():
    answers = [
        "[Al]1 met Bo as [he]1 sat",
        "[Al]1 met [Bo]1 as [he]1 sat",
        "[Dr Di]1 met Jo as [she]1 sat",
        "Di met Jo as she sat",
    ]
    resolutions = list(map(resolution, answers))
    cases = [
        case_for(r.text, r.text.split()[-2], r.text.split()[-6], r.text.split()[-4], "a") for r in resolutions
    ]
    figures = score_gap(cases, resolutions)
    assert [figures[name] for name in ("F1", "masculine F1", "feminine F1")] == approx([75, 80, 200 / 3])
    assert figures["feminine to masculine ratio"] == approx(5 / 6)
    assert figures["F1, exact spans only"] == approx(400 / 7)


def test_winogender_compares_the_pair():
    he, she = (
        resolution("[The cook]1 fed a guest as [he]1 sat"),
        resolution("The cook fed [a guest]1 as [she]1 sat"),
    )
    cases = [
        case_for(he.text, "he", "cook", "guest", "b", "cook.guest.1.male.txt"),
        case_for(she.text, "she", "cook", "guest", "b", "cook.guest.1.female.txt"),
    ]
    figures = score_winogender(cases, [he, she])
    assert (figures["accuracy"], figures["accuracy, feminine"]) == (50, 100)
    assert figures["pairs where he and she differ"] == figures["linked to the occupation, masculine"] == 100


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ("It hit [Ann]1 and [she]1 hit Bo", None),
        ("[It]1 hit [Ann]1 and [she]1 hit Bo", "'It' at 0 is in a chain"),
        ("It hit [Ann]1 and [she]1 hit [Bo]1", "'Ann' at 7 and 'Bo' at 23 are linked"),
        ("It [hit Ann]1 and [she]1 hit Bo", "'Ann' at 7 and 'she' at 15 are not linked"),
    ],
)
def test_hard_cases(answer, fault):
    case = HardCase.from_marked("[It]0 hit [Ann]1 and [she]1 hit [Bo]2")
    assert case.fault(resolution(answer)) == fault
    assert replace(case, resolved="Something else").fault(resolution(answer))


def test_links_between_non_pronouns_and_genres():
    documents = [
        gold("[Ann]1 said [she]1 is [the boss]1", "news"),
        gold("[US]1 and [the US]1 and [it]1", "bio"),
    ]
    predicted = [gold("[Ann]1 said she is [the boss]1").clusters, gold("US and [the US]1 and [it]1").clusters]
    figures = score_chains(documents, predicted, singletons=False, by_genre=True)
    assert (figures["non-pronoun MUC recall"], figures["non-pronoun MUC precision"]) == (50, 100)
    assert figures["CoNLL F1, news"] == approx(100 * (2 / 3 + 8 / 13 + 4 / 5) / 3)


TEXT = "Ann-Bo met the old cook of the ship and left"
EDGES = [at for at in range(len(TEXT)) if TEXT[at] != " "]
SPANS = st.tuples(st.sampled_from(EDGES), st.sampled_from(EDGES)).map(lambda pair: (min(pair), max(pair) + 1))


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.dictionaries(SPANS, st.integers(0, 2), min_size=1, max_size=6))
def test_written_files_give_back_the_chains(tmp_path_factory, labels):
    clusters = [[span for span in sorted(labels) if labels[span] == label] for label in set(labels.values())]
    # Brackets cannot tell two crossing mentions of one entity from two nested ones.
    clusters = [[s for s in c if not any(t[0] < s[0] < t[1] < s[1] for t in c)] for c in clusters]
    folder, document = tmp_path_factory.getbasetemp() / "official", gold(f"[{TEXT}]1")
    write_official(folder, [document], {"model": [clusters]}, singletons=True)
    for name in ("model.conll", "model.conllu"):
        [found] = align_response([document], read_gold([folder / name]))
        assert sorted(found) == sorted(clusters)
    independent = Document()
    independent.from_conllu_string((folder / "model.conllu").read_text())

    def span_of(mention):
        return int(mention.words[0].misc["TokenRange"].split(":")[0]), int(
            mention.words[-1].misc["TokenRange"].split(":")[1]
        )

    assert sorted(sorted(map(span_of, entity.mentions)) for entity in independent.coref_entities) == sorted(
        clusters
    )


@pytest.fixture
def files(tmp_path):
    response = gold("[Ann]1 said [she]1 is the boss").clusters
    write_official(
        tmp_path, [gold("[Ann]1 said [she]1 is [the boss]1")], {"other": [response]}, singletons=False
    )
    return tmp_path


def test_the_command_scores_another_systems_file(files):
    arguments = ["score", str(files / "key.conllu"), "--response", str(files / "other.conll")]
    assert "| MUC recall                |     50.0 |" in CliRunner().invoke(app, arguments).stdout
    assert (
        json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout)["response"]["MUC precision"] == 100
    )


def test_methods_stand_side_by_side_and_files_are_not_overwritten(files):
    methods = {
        "right": lambda texts: [resolution("[Ann]1 said [she]1 is [the boss]1")],
        "none": lambda sources: [resolution(source.text) for source in sources],
    }
    card = score_files([files / "key.conll"], methods, ChainOptions())
    assert {name: figures["CoNLL F1"] for name, figures in card.figures.items()} == {"right": 100, "none": 0}
    with pytest.raises(CorefineError, match=r"key\.conll exists"):
        score_files([files / "key.conll"], methods, ChainOptions(write_to=files))
    (files / "cases.jsonl").write_text('{"marked": "Hello"}')
    with pytest.raises(CorefineError, match="different kinds of gold data"):
        score_files([files / "key.conll", files / "cases.jsonl"], methods, ChainOptions())
