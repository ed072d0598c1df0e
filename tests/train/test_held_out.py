import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefine.errors import CorefineError
from corefine.evaluate.gold import GoldDocument
from corefine.evaluate.it_gold import GoldIt
from corefine.train.excerpts import excerpts
from corefine.train.held_out import split_documents, split_its


def document(text, name=""):
    """Equal words are one chain."""
    chains = {}
    for word in re.finditer(r"\w+", text):
        chains.setdefault(word[0], []).append(word.span())
    return GoldDocument(name, "", text, list(chains.values()), [])


@settings(derandomize=True, max_examples=50)
@given(
    st.lists(st.sampled_from(["Al ", "he ", "Bo. ", "it.\n\n"]), min_size=1, max_size=200),
    st.integers(24, 99),
)
def test_excerpts_keep_the_text_and_its_chains(words, size):
    parts = list(excerpts(document("".join(words)), size))
    assert "".join(part.text for part in parts) == "".join(words)
    for part in parts:
        assert sorted(part.clusters) == sorted(document(part.text).clusters)
        assert len(part.text) <= 1.25 * size + 1


def test_whole_documents_are_held_out():
    documents = [document("Al saw Al. " * 5, str(number)) for number in range(9)]
    trained, held = split_documents(documents)
    assert len(held) == 2
    assert sorted(trained + held, key=lambda each: each.doc_id) == documents


def test_one_long_document_is_cut_between_sentences():
    trained, held = split_documents([document("Al saw Al there. " * 60)])
    assert len(held) == 2
    assert sum(part.text.count("Al saw Al there.") for part in trained + held) == 60


def test_chains_in_one_document_of_many_are_refused():
    with pytest.raises(CorefineError, match="Only 1 of the 7"):
        split_documents([document("Al " * 60), *[document("Bo left.")] * 6])


def test_the_uses_of_it_in_one_document_stay_together():
    examples = [GoldIt(f"It is {n}.", 0, 2, "referential", document=str(n % 30)) for n in range(300)]
    trained, held = split_its(examples)
    assert (len(trained), len(held)) == (270, 30)
    assert not {each.document for each in trained} & {each.document for each in held}
    assert split_its(examples[:60]) == (examples[:60], [])
