import pytest
import spacy
from spacy.cli.package import get_third_party_dependencies
from spacy.pipeline import merge_entities
from spacy.tokens import Doc, DocBin

from corefine import CorefineError
from corefine.install.spacy_model import find_model

TEXT = "Odette bought a boat.  It is clear that she loves it.\nOdette sails every week."
CHAINS = [["Odette", "she", "Odette"], ["a boat", "it"]]


def chains(doc):
    return [[span.text for span in doc.spans[f"coref_clusters_{n + 1}"]] for n in range(len(doc.spans))]


@pytest.fixture
def blank():
    nlp = spacy.blank("en")
    nlp.add_pipe("corefine")
    return nlp


def test_after_the_stock_pipeline(resolver):
    nlp = spacy.load(find_model())
    nlp.add_pipe("corefine")
    doc = nlp(TEXT)
    assert chains(doc) == CHAINS
    assert [[TEXT[start:end] for start, end in chain] for chain in doc._.coref_clusters] == CHAINS
    assert doc._.resolved_text == resolver.resolve(TEXT).resolved_text != TEXT


def test_a_pre_tokenised_doc_keeps_its_tokens(blank):
    words = ["Odette", "Brun", "sold", "her", "boat", "because", "she", "didn't", "sail", "."]
    doc = blank(Doc(blank.vocab, words=words))
    assert [token.text for token in doc] == words
    assert chains(doc) == [["Odette Brun", "her", "she"]]


def test_results_survive_a_docbin(blank):
    stored = DocBin(docs=[blank(TEXT)], store_user_data=True).to_bytes()
    [doc] = DocBin(store_user_data=True).from_bytes(stored).get_docs(spacy.blank("en").vocab)
    assert chains(doc) == CHAINS
    assert [[TEXT[start:end] for start, end in chain] for chain in doc._.coref_clusters] == CHAINS


def test_the_pipeline_survives_to_disk(blank, tmp_path):
    blank.to_disk(tmp_path)
    assert chains(spacy.load(tmp_path)(TEXT)) == CHAINS


def test_old_clusters_are_replaced(blank):
    doc = blank.make_doc("Hello")
    doc.spans["coref_clusters_7"] = [doc[:]]
    assert not blank(doc).spans


@pytest.fixture(scope="module")
def stock():
    nlp = spacy.load(find_model())
    nlp.add_pipe("corefine", config={"fast": True})
    return nlp


def test_the_stock_analysis_is_not_made_again(stock, parser, monkeypatch):
    parsed = []
    annotate = parser._annotate
    monkeypatch.setattr(parser, "_annotate", lambda docs, names: parsed.extend(docs) or annotate(docs, names))
    doc = stock("Odette bought a boat.  It is clear that she loves it.\n\nZoe\u0308 saw it.[12] So did I.")
    assert chains(doc)[0] == ["Odette", "she"]
    assert [piece.text for piece in parsed] == ["Zoë saw it. So did I."]
    assert chains(stock(TEXT, disable=["parser", "ner"])) == CHAINS


def test_a_borrowed_analysis_is_the_parsers_own(stock, parser):
    text = (
        "Zoë Müller, who runs a café in Lisbon, couldn't pay her suppliers. The two banks froze their loans."
    )
    own, borrowed = (parser.parse([text], stock_docs=docs)[0].doc for docs in ((), [stock(text)]))
    columns = ["ORTH", "TAG", "DEP", "HEAD", "ENT_IOB", "ENT_TYPE", "LEMMA", "SENT_START"]
    assert (own.to_array(columns) == borrowed.to_array(columns)).all()
    assert abs(own.tensor - borrowed.tensor).max() < 1e-3


def test_each_token_has_its_chain_and_each_link_its_score(blank):
    doc = blank("Odette sold her boat. It leaked.")
    assert [token._.coref_chain for token in doc] == [1, None, 1, 2, None, 2, None, None]
    assert [[score is None for score in scores] for scores in doc._.coref_scores] == [[True, False]] * 2
    assert (doc[0]._.coref_score, doc[5]._.coref_score) == (None, doc._.coref_scores[1][1])


def test_chains_survive_the_merging_of_tokens(stock):
    doc = stock("Anna Maria Lopez met the Red Cross in New York. She thanked it.")
    before = [[span.text for span in chain] for chain in doc._.coref_chains]
    merge_entities(doc)
    assert [[span.text for span in chain] for chain in doc._.coref_chains] == before
    stored = DocBin(docs=[doc]).to_bytes()
    assert chains(next(DocBin().from_bytes(stored).get_docs(doc.vocab))) == before
    assert chains(doc) == chains(doc.copy()) == before
    assert before[0] == ["Anna Maria Lopez", "She"]
    assert (doc[0].text, doc[0]._.coref_chain) == ("Anna Maria Lopez", 1)


def test_span_groups_follow_a_merge_and_a_split_that_keep_the_number_of_tokens(blank):
    doc = blank("Odette Brun bought a sailboat. She loves it.")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
        retokenizer.split(doc[4], ["sail", "boat"], [(doc[4], 1), doc[2]])
    assert doc.spans["coref_clusters_2"][0].text == "a sailboat"
    assert chains(doc) == [["Odette Brun", "She"], ["a sailboat", "it"]]


def test_an_edited_span_group_keeps_its_edit(blank):
    doc = blank("Odette bought a boat. She loves it very much.")
    doc.spans["coref_clusters_1"][1] = doc[1:2]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
    assert chains(doc) == [["Odette", "bought"], ["a boat", "it"]]


def test_only_the_doc_at_fault_goes_to_the_error_handler(blank, monkeypatch):
    monkeypatch.setattr("corefine.pipeline.MAX_DOCUMENT_CHARS", 20)
    with pytest.raises(CorefineError, match="past the limit"):
        list(blank.pipe(["Hello", TEXT]))
    handled = []
    blank.set_error_handler(
        lambda name, pipe, docs, error: handled.append((name, [doc.text for doc in docs]))
    )
    assert [doc.text for doc in blank.pipe(["Hello", TEXT, "Goodbye"])] == ["Hello", "Goodbye"]
    assert handled == [("corefine", [TEXT])]


def test_an_unknown_method_is_refused_at_once():
    with pytest.raises(CorefineError, match="no method 'magic'"):
        spacy.blank("en").add_pipe("corefine", config={"method": "magic"})


def test_spacy_package_names_corefine_as_a_requirement(blank):
    assert [name for name in get_third_party_dependencies(blank.config) if name.startswith("corefine>=")]
