"""An update with other corrections or names resolves only what they touch, and equals a fresh run."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from correcting import at, write_lines
from typer.testing import CliRunner

from corefine.catalogue import store
from corefine.catalogue.corrected import correct_catalogue, unapplied_in
from corefine.cli.main import app
from corefine.corrections import Corrections, read_corrections
from corefine.errors import CorefineError
from corefine.pipeline import Resolver
from corefine.run.collection import run_collection
from corefine.run.settings import Settings
from corefine.tables.folder import open_results

TEXTS = {
    "yard": "Greta Lind met Odette Moss at the yard. Odette Moss owns a boat. She sails every week.",
    "race": "Odette Moss won the race in Bergen. Nils Berg cheered for her.",
    "shop": "The Skipper runs a shop in Bergen. Nils Berg buys rope there.",
}
TALK = {"id": "talk", "turns": [["Nils Berg", "I met Greta Lind."], ["Milo", "She sails."]]}
LINK = {"doc_id": "yard", "mention": at(TEXTS["yard"], "She"), "same_as": at(TEXTS["yard"], "Greta Lind")}


def entry(doc_id, words, **verdict):
    return {"doc_id": doc_id, "entry": at(TEXTS[doc_id], words), **verdict}


def place(doc_id, words):
    return {"doc_id": doc_id, "mention": at(TEXTS[doc_id], words)}


class Collection:
    def __init__(self, folder, monkeypatch):
        self.folder, self.out, self.resolved = folder, folder / "out", []
        self.source = write_lines(
            folder / "in.jsonl", *({"id": i, "text": t} for i, t in TEXTS.items()), TALK
        )
        self.settings = Settings(fast=True, exports=("jsonl",))
        self.run()
        real = Resolver._resolve
        monkeypatch.setattr(
            Resolver, "_resolve", lambda own, texts: self.resolved.extend(texts) or real(own, texts)
        )

    def run(self, out=None, source=None, **options):
        return run_collection([source or self.source], out or self.out, self.settings, workers=1, **options)

    def update(self, *corrections, **options):
        """Gives the first word of each text that was resolved."""
        self.resolved.clear()
        path = write_lines(self.folder / "said.jsonl", *corrections)
        self.settings = replace(self.settings, corrections=path)
        self.run(update=True, **options)
        return [source.text.split()[0] for source in self.resolved]

    def entries(self, out=None):
        catalogue = store.open_catalogue(open_results(out or self.out, checksums=True))
        store.CATALOGUE_FORMAT.open((out or self.out) / store.FOLDER, checksums=True)
        rows = catalogue.table(store.ENTITIES.entries).to_pylist()
        assert [row["catalogue_id"] for row in rows] == list(range(len(rows)))
        held = catalogue.table(store.ENTITIES.occurrences).to_pylist()
        return sorted(
            (row["name"], *sorted(each["doc_id"] for each in held if each["catalogue_id"] == number))
            for number, row in enumerate(rows)
        )

    def assert_as_fresh(self, rows):
        fresh = self.folder / "fresh"
        self.run(fresh, force=True)
        assert (rows(self.out), self.entries()) == (rows(fresh), self.entries(fresh))
        assert (self.out / "results.jsonl").read_bytes() == (fresh / "results.jsonl").read_bytes()


@pytest.fixture
def collection(tmp_path, monkeypatch):
    return Collection(tmp_path, monkeypatch)


def test_a_link_is_applied_to_its_document_alone_and_can_be_taken_back(collection, rows):
    before = rows(collection.out)
    assert collection.update(LINK) == ["Greta"]
    assert "Greta Lind sails" in rows(collection.out)["documents"][0]["resolved_text"]
    assert collection.update(LINK | {"sample": "replacement"}) == []
    collection.assert_as_fresh(rows)
    assert collection.update() == ["Greta"]
    assert rows(collection.out) == before


def test_a_stored_text_is_corrected_without_its_file_and_keeps_its_turns(collection, rows, tmp_path):
    before = rows(collection.out)
    text = before["documents"][-1]["text"]
    collection.source.unlink()
    other = write_lines(tmp_path / "more.jsonl", {"id": "more", "text": "Arjun left."})
    link = {"doc_id": "talk", "mention": at(text, "She"), "same_as": None}
    assert sorted(collection.update(link, source=other)) == ["Arjun", "Nils"]
    now = rows(collection.out)
    assert [row["resolved_text"][-10:] for row in now["documents"] if row["doc_id"] == "talk"] == [
        "She sails."
    ]
    assert len(now["quotations"]) == len(before["quotations"]) == 2


def test_a_copy_of_a_corrected_text_under_another_id_is_not_corrected(collection, rows):
    collection.update(LINK)
    with collection.source.open("a") as file:
        file.write(json.dumps({"id": "copy", "text": TEXTS["yard"]}) + "\n")
    collection.update(LINK)
    assert "Greta Lind sails" not in rows(collection.out)["documents"][-1]["resolved_text"]
    collection.assert_as_fresh(rows)


def test_new_names_resolve_only_the_texts_that_hold_them(collection, rows, tmp_path):
    names = tmp_path / "names.csv"
    collection.settings = replace(collection.settings, names=names)
    names.write_text("name,aliases\nOdette Moss,Skipper\n")
    assert collection.update() == ["Greta", "Odette", "The"]
    assert ("Odette Moss", "race", "shop", "yard") in collection.entries()
    names.write_text("name,aliases\nOdette Moss,Skipper\nMilo Quist,Milo\nLind Greta,\n")
    assert collection.update() == ["Nils"]
    collection.assert_as_fresh(rows)
    collection.settings = replace(collection.settings, names=None)
    with pytest.raises(CorefineError, match="were made with --names"):
        collection.update()


def test_the_catalogue_is_corrected_without_resolving_and_each_step_can_be_taken_back(collection, rows):
    before = collection.entries()
    assert {("Odette Moss", "race", "yard"), ("Bergen", "race", "shop")} <= set(before)
    steps = [
        entry("yard", "Greta Lind", merge_with=place("race", "Odette Moss")),
        entry("race", "Odette Moss", name="Captain Moss"),
        entry("shop", "Nils Berg", split_from=place("race", "Nils Berg")),
        entry("race", "Bergen", drop=True),
    ]
    assert collection.update(*steps) == []
    assert collection.entries() == sorted(
        [each for each in before if each[0] not in ("Greta Lind", "Odette Moss", "Nils Berg", "Bergen")]
        + [("Captain Moss", "race", "talk", "yard"), ("Nils Berg", "race", "talk"), ("Nils Berg", "shop")]
    )
    for name in ("Captain Moss", "Greta Lind"):
        found = CliRunner().invoke(app, ["find", str(collection.out), name])
        assert "Captain Moss" in found.output
    collection.assert_as_fresh(rows)
    assert collection.update(*steps, LINK) == ["Greta"]
    assert ("Captain Moss", "race", "talk", "yard") in collection.entries()
    collection.update(*steps[:1])
    assert collection.update() == []
    assert collection.entries() == before
    assert not list(collection.out.rglob("uncorrected*"))


def test_a_split_takes_back_a_merge_of_the_same_two_and_takes_out_all_of_one_name(collection):
    def keys():
        entries = store.open_catalogue(open_results(collection.out)).table(store.ENTITIES.entries)
        return set(entries["entity_key"].to_pylist())

    before, old_keys = collection.entries(), keys()
    merge = entry("yard", "Odette Moss", merge_with=place("shop", "Nils Berg"))
    collection.update(merge, entry("shop", "Nils Berg", split_from=place("yard", "Odette Moss")))
    assert (collection.entries(), keys()) == (before, old_keys)
    # Only in "talk" does a pronoun show her gender, so her two chains are filed under different forms.
    merge = entry("yard", "Greta Lind", merge_with=place("shop", "Nils Berg"))
    collection.update(merge, entry("yard", "Greta Lind", split_from=place("race", "Nils Berg")))
    assert collection.entries() == before


def test_a_correction_whose_words_have_moved_is_reported_and_not_applied(collection, rows):
    drop = entry("race", "Bergen", drop=True)
    collection.update(LINK, drop, LINK | {"doc_id": "gone"})
    write_lines(collection.source, *({"id": i, "text": f"So. {text}"} for i, text in TEXTS.items()))
    collection.update(LINK, drop, LINK | {"doc_id": "gone"})
    assert list(map(str, unapplied_in(collection.out))) == [
        "line 1: the text at 65 to 68 of 'yard' is 'at.', not 'She'",
        "line 2: the text at 28 to 34 of 'race' is ' in Be', not 'Bergen'",
        "line 3: there is no document 'gone'",
    ]
    assert "correction" not in {row["method"] for row in rows(collection.out)["mentions"]}
    assert ("Bergen", "race", "shop") in collection.entries()


def test_the_commands_apply_the_file_in_the_results_folder_and_never_remove_it(collection):
    def resolve(*options):
        result = CliRunner().invoke(app, ["resolve", "--fast", *map(str, options)])
        assert result.exit_code == 0, result.output
        return " ".join(result.output.split())

    entries = collection.entries()
    said = write_lines(collection.out / "corrections.jsonl", LINK, LINK | {"doc_id": "gone"})
    assert "are not applied. To apply them" in resolve(collection.source, "-o", collection.out, "--force")
    log = resolve("-o", collection.out, "--update", "--corrections", said)
    assert "0 new or changed, 1 resolved again" in log and "line 2: there is no document 'gone'" in log
    assert collection.entries() == entries and "--prune" not in log
    piped = resolve(collection.source, "-o", "-", "--corrections", said)
    assert "Greta Lind sails" in piped and "line 2: there is no document 'gone'" in piped
    assert len(said.read_text().splitlines()) == 2


@pytest.mark.parametrize("options", [[], ["--force"], ["--update", "--prune"]])
def test_only_an_update_that_drops_nothing_needs_no_input(tmp_path, options):
    result = CliRunner().invoke(app, ["resolve", "-o", str(tmp_path), *options])
    assert result.exit_code == 2 and "Name an INPUT" in result.output


def test_stored_corrected_results_open(tmp_path):
    out = shutil.copytree(Path(__file__).parents[1] / "fixtures/v4/corrected", tmp_path / "out")
    assert open_results(out, checksums=True).read("mentions")["method"].to_pylist()[-1] == "correction"
    assert (len(read_corrections(out / "corrections.jsonl")), unapplied_in(out)[0].line) == (3, 3)
    assert (
        store.open_catalogue(open_results(out)).table(store.ENTITIES.entries)["name"][0].as_py()
        == "Annabel Lee"
    )
    correct_catalogue(out, Corrections())
    assert (
        store.open_catalogue(open_results(out)).table(store.ENTITIES.entries)["name"][0].as_py() == "Ann Lee"
    )
