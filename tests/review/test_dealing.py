from collections import Counter
from dataclasses import replace

import pytest
from annotated import annotated, write_results
from correcting import at, write_lines
from hypothesis import given, settings
from hypothesis import strategies as st
from reviewing import DOCUMENTS, TEXTS, with_replacements
from scipy.stats import binomtest

from corefine.catalogue.corrected import correct_catalogue
from corefine.corrections import Corrections
from corefine.review.accuracy import Accuracy, wilson_interval
from corefine.review.dealing import Deck
from corefine.review.desk import Desk
from corefine.review.requests import AtSpan, Skip, Verdict


def pointer(place):
    return AtSpan(doc_id=place[0], start=place[1].start, end=place[1].end)


def skip_all(desk, sample):
    dealt = []
    while case := desk.deal(sample):
        dealt.append((case.subject[0], case.subject[1].text))
        desk.skip(Skip(sample=sample, subject=pointer(case.subject)))
    return sorted(dealt)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(0, 500), st.integers(0, 500))
def test_the_interval_is_wilsons(right, wrong):
    judged = max(right + wrong, 1)
    expected = binomtest(right, judged).proportion_ci(method="wilson")
    assert wilson_interval(right, judged) == pytest.approx(tuple(expected), abs=1e-9)


def test_each_case_is_as_likely_as_any_other():
    """By chance alone this fails less than once in a billion runs."""
    firsts = Counter(Deck(8, lambda number: number % 2 and number).first(bool) for _ in range(2000))
    assert set(firsts) == {1, 3, 5, 7} and all(370 < times < 630 for times in firsts.values())


def test_a_restart_keeps_the_figure_and_deals_nothing_again(out, file):
    dealt = []
    for kind in ("same_as", None, "not_same_as", "same_as"):
        case = (desk := Desk(out)).deal("replacement")
        assert desk.deal("replacement") == case
        subject, other = pointer(case.subject), pointer(case.other)
        if kind:
            desk.add(Verdict(kind=kind, subject=subject, other=other, sample="replacement"))
        else:
            desk.skip(Skip(sample="replacement", subject=subject))
        dealt.append(case)
    desk.add(Verdict(kind="same_as", subject=subject))
    assert len(set(dealt)) == 4 and Desk(out).deal("replacement") is None
    assert Desk(out).state()["accuracy"]["replacement"] == Accuracy(2, 3, wilson_interval(2, 3))


def test_a_pooled_file_counts_each_case_of_these_results_once(out, file):
    case = {"doc_id": "news", "mention": at(TEXTS["news"], "she"), "sample": "replacement"}
    ann = at(TEXTS["news"], "Ann Lee")
    write_lines(
        file, case | {"same_as": ann}, case | {"not_same_as": ann}, case | {"doc_id": "x", "same_as": ann}
    )
    assert Desk(out).state()["accuracy"]["replacement"] == Accuracy(0, 1, wilson_interval(0, 1))


def test_a_replacement_that_rests_on_a_correction_is_not_dealt(tmp_path):
    found = with_replacements(annotated("a", "[Ann|p1] ran. [She|p1] fell, so [she|p1] lost [her|p1] way."))
    mentions = [replace(m, method="correction") if m.text == "she" else m for m in found.mentions]
    desk = Desk(write_results(tmp_path, [replace(found, mentions=mentions)]))
    assert skip_all(desk, "replacement") == [("a", "She")]


def test_a_corrected_quotation_is_not_dealt_though_it_was_named_without_its_marks(out, file):
    write_lines(file, {"doc_id": "story", "quotation": at(TEXTS["story"], "Good\nnight"), "speaker": None})
    assert [doc_id for doc_id, _ in skip_all(Desk(out), "speaker")] == [DOCUMENTS[-1].document.doc_id]


def test_a_join_that_a_correction_made_is_not_dealt(tmp_path):
    towns = ["Oslo", "Oslo", "Oslo", "Bergen", "Bergen"]
    out = write_results(tmp_path, [annotated(str(n), f"[{town}|l1] grew.") for n, town in enumerate(towns)])
    assert [town for _, town in skip_all(Desk(out, tmp_path / "before"), "join")] == [
        "Oslo",
        "Oslo",
        "Bergen",
    ]
    oslo = {"doc_id": "0", "mention": [0, 4, "Oslo"]}
    file = write_lines(
        out / "corrections.jsonl", {"doc_id": "3", "entry": [0, 6, towns[3]], "merge_with": oslo}
    )
    correct_catalogue(out, Corrections.read(file))
    assert skip_all(Desk(out), "join") == [("1", "Oslo"), ("2", "Oslo")]
