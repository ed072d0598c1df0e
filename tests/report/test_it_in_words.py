"""The panel's plain sentence, for the reasons that are written today and those of stored results."""

import re
from dataclasses import asdict
from math import nan
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from annotated import annotated

from corefine.it.context import find_contexts
from corefine.it.paper.candidates import read_it
from corefine.it.paper.rule import PAPER_CONSTANTS, is_extraposition
from corefine.it.reasons import counts_said, model_said, rule_reason
from corefine.parse.syntax import Syntax
from corefine.results import ItDecision

NAMES = ("n_w", "n_it", "n_others", "n_it_step", "n_others_step")
PLAIN = """return arguments[0].map((it) => itEvidence({ ...it, verdict: it.rule_verdict, queries: [] }))
    .map((panel) => [...panel.querySelectorAll(":scope > p")].map((part) => part.textContent).join(" "))"""


@pytest.fixture(scope="session")
def plain_words(publish):
    report = publish([annotated("any", "Yes.")])

    def say(page, rows):
        page.open(report)
        return page.run(PLAIN, rows)

    return say


def test_the_plain_words_give_the_recorded_counts_and_what_decided(page, plain_words, parser):
    reading = read_it(
        next(find_contexts(Syntax(next(iter(parser.parse(["It is wise to ask the model first."]))))))
    )
    rows, expected = [], []
    for found, label, by_encoder, said in [
        (
            (0, 2, 0, 300, 3),
            "extraposition",
            nan,
            "in line with the counts. It is 80% sure.*300 times .* 3 times",
        ),
        (
            (0, 99, 1, 200, 400),
            "extraposition",
            0.9,
            "encoder’s .*, but against the counts.* 200 times .* 400 times",
        ),
        (
            (101, 2, 0, 3, 3),
            "cleft",
            0.1,
            "words, against the counts and the encoder’s.*“what … is” 101 times",
        ),
        (
            (0, 0, 0, 0, 0),
            "other_expletive",
            nan,
            "does not stand in for to ask the model first: .* lacks such",
        ),
        (
            (0, 1200, 1, 5000, 9),
            "extraposition",
            None,
            "place of to ask the model first. The counts decided.*1,200",
        ),
    ]:
        counts = dict(zip(NAMES, found, strict=True))
        verdict = bool(is_extraposition(counts, PAPER_CONSTANTS))
        if by_encoder is None:
            reason = rule_reason(reading, counts, verdict, PAPER_CONSTANTS)
        else:
            reason = counts_said(reading, counts, verdict, PAPER_CONSTANTS)
            reason += f" {model_said(label, 0.8, by_encoder, verdict)}"
        rows.append(asdict(ItDecision(0, 2, label, 0.8, verdict, reason=reason)))
        expected.append(said)
    rows.append(asdict(ItDecision(0, 2, "cleft", 1, reason="Paice and Husk: a cleft.")))
    expected.append("A rule of Paice and Husk decided: a cleft.$")
    for said, words in zip(expected, plain_words(page, rows), strict=True):
        assert re.search(said, words)


def test_the_reasons_of_stored_results_are_read(page, plain_words):
    fixtures = Path(__file__).parents[1] / "fixtures"
    rows = [pq.read_table(fixtures / version / "results/it").to_pylist()[0] for version in ("v1", "v2", "v3")]
    said = plain_words(page, rows)
    assert all("holds the place of that she loves it …. The model decided" in words for words in said)
    assert ["318 times with “it”" in words for words in said] == [False, True, True]
