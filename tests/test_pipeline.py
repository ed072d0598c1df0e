import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

import corefine
from corefine.evaluate.hard_cases import EVERY_PRONOUN, read_hard_cases
from corefine.read.limits import MAX_DOCUMENT_CHARS

ROOT = Path(__file__).parent.parent
EXAMPLES = [path.read_text(encoding="utf-8") for path in sorted((ROOT / "examples").glob("*.txt"))]
WORDS = (
    "Ann|Mr. Lee|Acme Inc.|the dog|a boat|two cats|and|or|of|who|that|this|it|It|IT|its|he|she|her|they|them|"
    "both|I|you|we|himself|is|was|'s|said|saw|rains|clear|to go|,|.|?|\"|'|(|)|:|-|\n|\n\n|😀|é|e\u0301|1999"
)
TEXTS = st.lists(st.sampled_from(WORDS.split("|")) | st.text(max_size=4), max_size=40).map(" ".join)


def chains(resolution):
    return [[mention.text for mention in chain] for chain in resolution.chains]


def test_chains_and_an_extraposition(resolver):
    found = resolver.resolve("Odette bought a boat. It is clear that she loves it. Odette sails every week.")
    assert chains(found) == [["Odette", "she", "Odette"], ["a boat", "it"]]
    assert [decision.label for decision in found.it] == ["extraposition", "referential"]
    assert (found.entities[0].name, found.entities[0].semantic_class) == ("Odette", "person")


@pytest.mark.parametrize(("name", "count"), [("hard-cases", 26), ("cues", 20)])
def test_hard_cases(name, count):
    resolver = corefine.load(**EVERY_PRONOUN)
    cases = list(read_hard_cases(ROOT / "tests" / "fixtures" / f"{name}.jsonl"))
    faults = {case.kind: fault for case in cases if (fault := case.fault(resolver.resolve(case.text)))}
    assert len(cases) == count
    assert faults == {}


@pytest.mark.parametrize(
    ("text", "chain"),
    [
        ("In her first speech, Mayor Ann Lee thanked the voters.", ["her", "Mayor Ann Lee"]),
        ('"I will go," said Tom Reed. He left at noon.', ["I", "Tom Reed", "He"]),
        ("It was Tom Reed who found the key. He kept quiet.", ["Tom Reed", "He"]),
        ("Rosa Diaz, the mayor, resigned. Diaz gave no reason.", ["Rosa Diaz, the mayor", "Diaz"]),
    ],
)
def test_constructions(resolver, text, chain):
    assert chain in chains(resolver.resolve(text))


def test_titles_and_parts_of_a_name_are_no_mentions(resolver):
    found = resolver.resolve("Mr. Milo Grant met Senator Ann Lee.")
    assert [mention.text for mention in found.mentions] == ["Mr. Milo Grant", "Senator Ann Lee"]


def test_an_object_pronoun_is_not_its_own_subject(resolver):
    assert chains(resolver.resolve("Tom Reed blamed him.")) == []


def test_listed_names_join_and_separate(tmp_path):
    names = tmp_path / "names.csv"
    names.write_text("name,aliases\nHalden Foods,Cornucopia\nHalden Bank,\n")
    found = corefine.load(names=names).resolve("Halden Foods grew. Halden Bank shrank. Cornucopia won.")
    assert chains(found) == [["Halden Foods", "Cornucopia"]]


def test_a_listed_alias_may_be_a_phrase_and_a_users_genders_decide(tmp_path):
    names, genders = tmp_path / "names.csv", tmp_path / "genders.tsv"
    names.write_text("name,aliases,gender\nTessa Quill,The Captain,feminine\nAcme Ltd,the supplier,\n")
    genders.write_text("robin\t0 50 0 0\n")
    own = corefine.load(names=names, gender_table=genders, min_confidence=0.3)
    found = own.resolve(
        "Tessa Quill came aboard. The Captain's dog barked. The Captain knew that she was late."
    )
    assert chains(found) == [["Tessa Quill", "The Captain's", "The Captain", "she"]]
    assert found.resolved_text.endswith("knew that Tessa Quill was late.")
    assert own.resolve("The supplier sent rope.").entities[0].name == "Acme Ltd"
    assert own.resolve("Robin left.").mentions[0].gender == "feminine"


def test_a_chain_reaches_across_a_long_document(resolver):
    filler = "The tide rose over a sandbank, and gulls circled. " * 1500
    found = resolver.resolve(f"Ines Okoro left the port.\n\n{filler}\n\nInes Okoro came home.")
    assert ["Ines Okoro", "Ines Okoro"] in chains(found)


@pytest.mark.parametrize("fast", [False, True])
def test_a_text_gives_the_same_alone_as_among_others(fast):
    resolver = corefine.load(fast=fast)
    texts = ["", *EXAMPLES, *(sentence + "." for text in EXAMPLES for sentence in text.split(". ")), "Oh"]
    alone = list(map(resolver.resolve, texts))
    assert list(resolver.stream(texts)) == alone
    assert list(resolver.stream(texts[::-1])) == alone[::-1]


def test_an_it_gets_the_same_label_alone_as_among_others():
    finder = corefine.load_it_finder()
    texts = [sentence + "." for text in EXAMPLES for sentence in text.split(". ")]
    together = list(finder.stream(texts))
    assert sum(map(len, together)) > 5
    assert together == [decisions for text in texts for decisions in finder.stream([text])]


def test_the_texts_before_one_that_is_refused_get_their_results(resolver):
    results = resolver.stream(["Ann left.", None])
    assert next(results).text == "Ann left."
    with pytest.raises(TypeError):
        next(results)


def test_it_alone_agrees_with_resolve(resolver):
    for alone, found in zip(
        corefine.load_it_finder().stream(EXAMPLES), resolver.stream(EXAMPLES), strict=True
    ):
        assert [d.start for d in alone] == [d.start for d in found.it]
        # The encoder reads one sentence for one and the whole text for the other, which can tip a doubt.
        pairs = zip(alone, found.it, strict=True)
        assert all(one.label == other.label for one, other in pairs if abs(other.probability - 0.5) > 0.1)


def test_blas_has_one_thread_only_while_resolving(resolver, monkeypatch):
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]}

    seen = []
    rewrite = resolver._rewritten
    monkeypatch.setattr(resolver, "_rewritten", lambda *found: seen.append(threads()) or rewrite(*found))
    with threadpool_limits(2):
        for _ in resolver.stream(["Hello"]):
            seen.append(threads())
    assert seen == [{1}, {2}]


def test_a_stream_is_read_only_as_needed(resolver):
    numbers = count()
    assert [found.text for found in islice(resolver.stream("" for _ in numbers), 2)] == ["", ""]
    assert next(numbers) == 2


def test_wrong_input_is_refused(resolver):
    with pytest.raises(corefine.CorefineError, match="past the limit"):
        resolver.resolve("a" * (MAX_DOCUMENT_CHARS + 1))
    with pytest.raises(TypeError, match="call resolve"):
        list(resolver.stream("one text"))
    with pytest.raises(TypeError, match="not bytes"):
        resolver.resolve(b"text")
    with pytest.raises(corefine.CorefineError, match="no method 'best'"):
        corefine.load(method="best")


@pytest.fixture(scope="module", params=["model", "paper"])
def any_resolver(request):
    return corefine.load(method=request.param)


@settings(max_examples=200, deadline=None, derandomize=True)
@given(TEXTS)
def test_invariants_on_any_text(any_resolver, text):
    found = any_resolver.resolve(text)
    spans = [(mention.start, mention.end) for mention in found.mentions]
    assert spans == sorted(set(spans), key=lambda span: (span[0], -span[1]))
    assert not any(a < c < b < d for a, b in spans for c, d in spans)
    sizes = [0] * len(found.entities)
    for number, mention in enumerate(found.mentions):
        assert mention.mention_id == number
        assert mention.text == text[mention.start : mention.end] != ""
        assert (mention.antecedent_id is None) == (sizes[mention.entity_id] == 0)
        sizes[mention.entity_id] += 1
        if mention.antecedent_id is not None:
            assert mention.antecedent_id < number
            assert found.mentions[mention.antecedent_id].entity_id == mention.entity_id
            assert 0 <= mention.score <= 1
    assert sizes == [entity.n_mentions for entity in found.entities]
    assert all(0 <= member < len(sizes) for entity in found.entities for member in entity.members)
    places = [(decision.start, decision.end) for decision in found.it]
    assert places == sorted(set(places))
    assert all(text[start:end].lower() == "it" for start, end in places)
    assert sum(text[start:end] == "it" for start, end in places) >= text.split(" ").count("it")
    assert not {(d.start, d.end) for d in found.it if d.label != "referential"} & set(spans)


def test_threads_may_share_a_resolver_while_the_parser_starts_afresh(resolver, monkeypatch):
    texts = [text[:300] for text in EXAMPLES] * 2
    expected = list(map(resolver.resolve, texts))
    limits = [pool["num_threads"] for pool in threadpool_info()]
    # The tokenizer's own special cases are about this many words.
    monkeypatch.setattr("corefine.parse.parser._MAX_VOCABULARY", 850)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(resolver.resolve, texts)) == expected
    assert [pool["num_threads"] for pool in threadpool_info()] == limits


def test_a_resolver_pickles_with_its_settings():
    resolver = corefine.load(method="paper")
    assert pickle.loads(pickle.dumps(resolver))(EXAMPLES[0]) == resolver(EXAMPLES[0])


@pytest.mark.parametrize(
    ("text", "chain"),
    [
        (
            'Rent goes to Orla Finch (the "Landlord") from Byre Foods LLC ("Tenant"). Tenant pays monthly.',
            ["Byre Foods LLC", "Tenant"],
        ),
        (
            'Ann buys from Marl Pumps Ltd (hereinafter the "Seller"). The Seller\'s price is fixed.',
            ["Marl Pumps Ltd", "The Seller's"],
        ),
        ("Our prices are fair. Here at Marl Foods, we never round up.", ["Our", "Marl Foods", "we"]),
    ],
)
def test_what_a_text_declares_is_one_entity(resolver, text, chain):
    assert chain in chains(resolver.resolve(text))
