"""Every use of processes, under each start method. As a program, it tries them all."""

import multiprocessing
import os
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import pytest

import corefine

TEXT = "Odette bought a boat. She loves it."


def test_every_use_of_processes(tmp_path):
    paths = [Path(__file__).parents[1], *filter(None, sys.path)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))}
    subprocess.run([sys.executable, __file__], cwd=tmp_path, env=environment, check=True, timeout=300)


def test_a_pickle_holds_to_the_files_that_were_loaded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("names.csv").write_text("name,class\nHalden,organisation\n")
    first = corefine.load(names="names.csv", fast=True)
    Path("names.csv").write_text("name,class\nHalden,place\n")
    second = corefine.load(names="names.csv", fast=True)
    monkeypatch.chdir(tmp_path.parent)
    assert pickle.loads(pickle.dumps(second)).provenance == second.provenance != first.provenance
    with pytest.raises(corefine.CorefineError, match=r"other content in .*names\.csv"):
        pickle.loads(pickle.dumps(first))


def count_uses(resolver, text):
    resolver.uses = getattr(resolver, "uses", 0) + 1
    return resolver.uses, resolver.resolve(text)


def use_pickled_resolver(resolver):
    with ProcessPoolExecutor(1) as pool:
        found = list(pool.map(partial(count_uses, resolver), [TEXT] * 3))
        assert found == [(uses, resolver.resolve(TEXT)) for uses in (1, 2, 3)]
        assert list(pool.map(resolver.resolve, [TEXT])) == [found[0][1]]


def use_component(nlp):
    import spacy

    docs = list(nlp.pipe([TEXT, "", "Hello"], n_process=2, batch_size=3))
    sent, local = (
        [[span.text for span in chain] for chain in doc._.coref_chains] for doc in (docs[0], nlp(TEXT))
    )
    assert sent == local != [], (sent, local)
    assert docs[0][0]._.coref_chain == 1 and docs[0].spans["coref_clusters_1"][0].text == "Odette"
    assert [doc._.resolved_text for doc in docs[1:]] == ["", "Hello"]
    assert [doc.text for doc in spacy.blank("en").pipe(["Unrelated"], n_process=2)] == ["Unrelated"]


def use_workers():
    from fake_engine import FakeSettings

    from corefine.index.building.build import Recipe, build_index
    from corefine.index.building.resources import Resources
    from corefine.run.collection import run_collection

    files = [Path(f"{number}.txt") for number in range(2)]
    for file in files:
        file.write_text(f"It is clear that the boat of Nils is number {file.stem}. " * 1500)
    assert run_collection(files, Path("out"), FakeSettings(), workers=2).results.run["rows"]["documents"] == 2
    assert build_index(Recipe(files), Path("index"), Resources(2)).n_tokens


if __name__ == "__main__":
    import spacy

    resolver, nlp = corefine.load(fast=True), spacy.blank("en")
    nlp.add_pipe("corefine", config={"fast": True})
    for method in multiprocessing.get_all_start_methods():
        print("Under", method, flush=True)
        multiprocessing.set_start_method(method, force=True)
        use_pickled_resolver(resolver)
        # The children of a fork server are given the same pickle as spawned ones.
        if method != "forkserver":
            use_component(nlp)
    # corefine spawns its own workers, whatever the program has chosen.
    use_workers()
