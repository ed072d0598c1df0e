"""The files in the field's formats, with the real parser and models."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from udapi import Document as Treebank
from udtools import Validator

from corefine.evaluate.gold import GoldDocument
from corefine.evaluate.official import write_official
from corefine.read.items import Document
from corefine.read.reader import read_documents
from corefine.run.collection import run_collection
from corefine.run.exports import EXPORTS
from corefine.run.settings import Settings
from corefine.source import Source

EXAMPLES = Path(__file__).parents[2] / "examples"
AWKWARD = (
    "😀 Nils and his sister\r\nmet Zoe\u0308 at 5 p.m. in d1.e0.\n\nThey paid $4 for | (cake)_ \u00a0 her."
)
TOKENS = [["Odette", "bought", "a", "sea-going boat", "."], ["Odette", "can't", "sail", "it", "."]]


@pytest.fixture(scope="module")
def faults():
    validator = Validator(lang="en", level=2, check_coref=True, output=None)

    def of(path):
        state = validator.validate_files([str(path)])
        return [] if state.passed() else [str(fault) for fault in state.error_tracker]

    return of


def exported(name, resolver, source, doc_id="a", number=1):
    document = Document(
        doc_id, "", source.text, speaker_labels=source.speaker_labels, sentences=source.sentences
    )
    [content] = EXPORTS[name].write({number: (document, resolver.resolve(source))})
    return content


def test_corefud_passes_the_validator_of_universal_dependencies(tmp_path, faults):
    (tmp_path / "an awkward one.txt").write_text(AWKWARD)
    inputs = [EXAMPLES, tmp_path / "an awkward one.txt"]
    run_collection(inputs, tmp_path / "out", Settings(exports=("corefud",)), workers=1)
    written = tmp_path / "out" / "results.conllu"
    assert faults(written) == []
    written.write_text(written.read_text().replace("-person-", "-human-"))
    assert faults(written)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.dictionaries(st.sampled_from([(0, 1), (0, 3), (0, 5), (2, 3), (2, 5), (4, 5)]), st.integers(0, 5)))
def test_files_for_the_official_scorer_pass_it_too(tmp_path_factory, faults, labels):
    labels = {span: label for span, label in labels.items() if span != (0, 3) or (2, 5) not in labels}
    clusters = [[span for span in sorted(labels) if labels[span] == label] for label in set(labels.values())]
    document = GoldDocument(
        "a", "", "a b c", tokens=[(0, 1), (2, 3), (4, 5)], sentence_starts=[0], clusters=clusters
    )
    folder = tmp_path_factory.getbasetemp() / "validated"
    write_official(folder, [document], {}, singletons=True)
    assert faults(folder / "key.conllu") == []


def test_both_formats_keep_the_users_tokens(resolver, tmp_path, faults):
    source = Source.from_sentences(TOKENS, ["Nils", "Nils"])
    record = json.loads(exported("jsonlines", resolver, source))
    assert (record["doc_key"], record["sentences"]) == ("a", TOKENS)
    assert [[0, 0], [5, 5]] in record["clusters"]
    (tmp_path / "a.conllu").write_bytes(exported("corefud", resolver, source))
    lines = (tmp_path / "a.conllu").read_text().splitlines()
    assert [line.split("\t")[1] for line in lines if "\t" in line] == [*TOKENS[0], *TOKENS[1]]
    assert faults(tmp_path / "a.conllu") == []


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize("text", [AWKWARD, ""])
def test_a_kept_document_gets_its_new_id_and_number(resolver, name, text):
    before, now = exported(name, resolver, Source(text)), exported(name, resolver, Source(text), "b", 12)
    assert EXPORTS[name].relabel(before, {"doc_id": "b"}, 12) == now


def test_control_characters_leave_corefud_valid(resolver, tmp_path, faults):
    text = " ".join(
        f"Ann{code} saw {code} it." for code in map(chr, [*range(32), *range(127, 160), 0x2028, 0xFFFD])
    )
    (tmp_path / "a.conllu").write_bytes(exported("corefud", resolver, Source(text), "a\0"))
    assert b"\0" not in (tmp_path / "a.conllu").read_bytes()
    assert faults(tmp_path / "a.conllu") == []


@pytest.mark.parametrize("newdoc", ["# newdoc id = boats", "# newdoc"])
def test_corefud_from_conllu_lines_up_with_its_input(resolver, tmp_path, faults, newdoc):
    sentences = {
        "d1-1": "1:The 1.1:_ 2:old 3:woman 4-5:won't 4:will 5:not 6:sail 7:.",
        "boats-2": "0.1:_ 1-2:She's 1:She 2:'s 3:tired 3.1:is 4:.",
    }
    key, response = tmp_path / "key.conllu", tmp_path / "response.conllu"
    lines = [newdoc]
    for name, words in sentences.items():
        lines += [
            f"# sent_id = {name}",
            *("\t".join([*word.split(":"), *"________"]) for word in words.split()),
            "",
        ]
    key.write_text("\n".join(lines) + "\n")
    [document] = read_documents(key)
    [content] = EXPORTS["corefud"].write({1: (document, resolver.resolve(document.as_source()))})
    response.write_bytes(EXPORTS["corefud"].relabel(content, {"doc_id": document.doc_id}, 7))
    assert faults(response) == []

    def compared(path):
        rows = [line.split("\t")[:2] for line in path.read_text().splitlines() if "\t" in line]
        return rows, [(tree.newdoc, tree.sent_id) for tree in Treebank(str(path)).trees]

    assert compared(response) == compared(key)
    first = Treebank(str(response)).coref_mentions[0]
    assert (first.head.form, first.entity.eid[:3]) == ("woman", "d7.")
