import shutil
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from annotated import annotated, write_marked, write_results

from corefine.catalogue import judging
from corefine.catalogue.build import write_catalogue
from corefine.catalogue.crawl_counts import NAME, TOGETHER, CrawlCounts
from corefine.catalogue.search import find


def entries(out):
    return {row["name"]: row for row in pq.read_table(out / "catalogue/entities.parquet").to_pylist()}


def keys(out):
    return {name: row["entity_key"] for name, row in entries(out).items()}


def write(out, texts, **options):
    return write_results(out, [annotated(doc_id, text) for doc_id, text in texts.items()], **options)


def relinked(marked, **link):
    """The last mention gets another link."""
    found = annotated("0", marked)
    return replace(found, mentions=[*found.mentions[:-1], replace(found.mentions[-1], **link)])


@pytest.mark.parametrize(("score", "aliases"), [(0.9, ["Harbour Trust"]), (0.3, [])])
def test_a_weak_link_brings_no_name(tmp_path, score, aliases):
    text = "[The Harbour Trust Fund|o1] met, so [the Harbour Trust Fund|o1] or [Harbour Trust|o1] paid."
    write_results(tmp_path, [relinked(text, score=score)])
    assert entries(tmp_path)["Harbour Trust Fund"]["aliases"] == aliases


def test_an_unlike_name_comes_only_from_the_users_list(tmp_path):
    text = "[Tessa Quill|p1] left, and [Redwing|p1] waved."
    for method, aliases in (("model", []), ("names", ["Redwing"])):
        out = write_results(tmp_path / method, [relinked(text, method=method)])
        assert entries(out)["Tessa Quill"]["aliases"] == aliases
        assert [hit.doc_id for hit in find(out, "Redwing").hits] == ["0"]


def test_one_weak_pronoun_does_not_make_a_second_person(tmp_path):
    texts = [
        relinked("[Donald Okoro|p1] said [she|p1] would.", score=0.4),
        annotated("1", "[Donald Okoro|p1] said [he|p1] would."),
    ]
    assert entries(write_results(tmp_path, texts))["Donald Okoro"]["n_documents"] == 2


def test_a_rare_namesake_leaves_the_surname_to_the_usual_bearer(tmp_path):
    his, hers = (f"[Donald Trump|p1] said [{pronoun}|p1] would." for pronoun in ("he", "she"))
    write_marked(tmp_path, his, his, his, hers, "[Trump|p1] left.")
    assert pq.read_table(tmp_path / "catalogue/entities.parquet")["n_documents"].to_pylist() == [4, 1]


def test_a_stray_pronoun_does_not_split_a_well_known_person(tmp_path):
    his, hers = (f"[Mary Okoro|p1] said [{pronoun}|p1] would." for pronoun in ("he", "she"))
    assert entries(write_marked(tmp_path, his, *[hers] * 5))["Mary Okoro"]["n_documents"] == 6


def test_junk_has_no_entry_but_a_name_in_the_cast_is_found(tmp_path):
    text = "[MORE|p1]\n[Daily Newsletters|o1]\nThe [Vice President|p2] met [Ada Okoro|p3] of Acme, [LLC|o2]."
    assert list(entries(write_marked(tmp_path, text))) == ["Ada Okoro"]
    assert [hit.matched for hit in find(tmp_path, "MORE").hits] == ["entity"]


def test_a_main_character_is_no_junk_whatever_the_name(tmp_path):
    assert list(entries(write_marked(tmp_path, "[MORE|p1]\n" * 10))) == ["MORE"]


def test_all_mentions_settle_the_class(tmp_path):
    us = "[Us|p1]! " * 30
    write_marked(tmp_path, us, "[The U.S.|o1] did.", "[The U.S.|l1] did, as [it|l1] said.", "[US|u1] did.")
    country = entries(tmp_path)["U.S."]
    assert (country["semantic_class"], country["n_documents"], country["aliases"]) == ("place", 3, ["US"])


def test_two_surnames_are_one_if_their_texts_share_other_names(tmp_path):
    write_marked(tmp_path, *(f"[Mr Dulver|p1] met [Ada Okoro|p2] in [Tudway|l1] {day}." for day in "12"))
    assert entries(tmp_path)["Mr Dulver"]["n_documents"] == 2


FIRST = {"a": "[Joseph R. Biden|p1] met [Tom|p2] in [the U.S.|l1] today.", "b": "[Tom|p1] sang."}
MORE = dict.fromkeys("cde", "[Joe Biden|p1] and [Tom|p2] left [the United States|l1] today.")


def test_a_key_outlasts_new_names_new_ranks_and_its_first_document(tmp_path):
    first = write(tmp_path / "first", FIRST)
    grown = write(tmp_path / "grown", FIRST | MORE, previous=first)
    pruned = write(tmp_path / "pruned", MORE, previous=grown)
    for old, new in (("Joseph R. Biden", "Joe Biden"), ("U.S.", "United States")):
        assert keys(first)[old] == keys(grown)[new] == keys(pruned)[new]
    table = pq.read_table(grown / "catalogue/entities.parquet")
    assert table == pq.read_table(write(tmp_path / "fresh", FIRST | MORE) / "catalogue/entities.parquet")


def test_namesakes_have_keys_of_their_own(tmp_path):
    man, woman = (f"[Alex Morgan|p1] said [{pronoun}|p1] would." for pronoun in ("he", "she"))
    old = write(tmp_path / "old", {"b": man})
    new = write(tmp_path / "new", {"a": woman, "b": man, "c": woman}, previous=old)
    hers, his = pq.read_table(new / "catalogue/entities.parquet")["entity_key"].to_pylist()
    assert hers != his == keys(old)["Alex Morgan"]


def test_an_update_judges_only_the_forms_that_it_touches(tmp_path, monkeypatch):
    texts = {"a": "[Ada Okoro|p1] met [Bo Lind|p2].", "b": "[Okoro|p1] left.", "c": "[Lind|p1] came."}
    old, described, paired = write(tmp_path / "old", texts), [], []
    describe, pair = judging.describe_form, judging.pair_features
    monkeypatch.setattr(judging, "describe_form", lambda *a: described.append(a[0]) or describe(*a))
    monkeypatch.setattr(judging, "pair_features", lambda *a: paired.append(a[0].spelling) or pair(*a))
    write(tmp_path / "new", texts | {"d": "[Ada Okoro|p1] won."}, previous=old)
    assert (described, paired) == (["ada okoro||"], ["Okoro"])


@pytest.mark.parametrize("version", ["v1", "v2", "v3", "v4"])
def test_stored_results_are_catalogued_anew(tmp_path, version):
    stored = Path(__file__).parents[1] / "fixtures" / version / "catalogued"
    out = shutil.copytree(stored, tmp_path / "out")
    commonest = next(iter(entries(out)))
    documents = {hit.doc_id for hit in find(out, commonest).hits}
    write_catalogue(out)
    assert keys(out)[commonest] and {hit.doc_id for hit in find(out, commonest).hits} == documents


def test_the_counts_of_a_crawl_are_stored(tmp_path):
    CrawlCounts.from_counts({f"{NAME}ada": 70_000, f"{TOGETHER}ada|ada okoro": 3}).save(tmp_path)
    counts = CrawlCounts.load(tmp_path)
    assert [counts.get(NAME, "ada"), counts.get(TOGETHER, "ada", "ada okoro")] == [65_535, 3]
    assert counts.get(NAME, "bo") == 0
