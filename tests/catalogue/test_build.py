import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from annotated import annotated, write_marked, write_results
from hypothesis import given, settings
from hypothesis import strategies as st

from corefine.catalogue import kept
from corefine.catalogue.build import write_catalogue
from corefine.catalogue.key_phrases import core_phrase, phrase_key
from corefine.catalogue.store import remove_catalogue

STORED = sorted(Path(__file__).parents[1].glob("fixtures/v[12]/**/catalogue.json"))


def rows(out, name):
    return pq.read_table(out / f"catalogue/{name}.parquet").to_pylist()


def files(out):
    return {file.name: file.read_bytes() for file in (out / "catalogue").iterdir()}


def groups(out):
    """The documents of each entity, such as "01" for documents 0 and 1."""
    found = {}
    for row in rows(out, "entity_documents"):
        found.setdefault(row["catalogue_id"], []).append(row["doc_id"])
    return sorted("".join(sorted(documents)) for documents in found.values())


@pytest.mark.parametrize(
    "texts",
    [
        ["[Marie Curie|p1]", "[Curie|p1] or [Dr. Marie Curie|p1]", "[MARIE CURIE’S|p1]", "[Marie Curie|u1]"],
        ["[Marie Skłodowska Curie|p1]", "[Marie S. Curie|p1]", "[Marie Curie|p1]"],
        ["[José Martí|p1]", "[Jose Marti|p1]", "[Jose\u0301\u00a0Martí|p1]"],
        ["[the World Health Organization|o1] ([WHO|o1])", "[W.H.O.|o1]"],
        ["[Acme Inc.|o1]", "[Acme|o1]"],
        ["[Harvard University|o1], or [Harvard|o1]", "[Harvard|o1]"],
        ["[Joseph R. Biden|p1] is [Joe Biden|p1]", "[Vice President Joe Biden|p1]"],
        ["[Margaret Okoro|p1] is [Peggy Okoro|p1]", "[Peggy Okoro|p1]"],
        ["[Ada Okoro|p1] is [President Okoro|p1]", "[President Okoro|p1]"],
        ["[President Ada Okoro|p1]", "[President Okoro|p1]"],
        ["[the Harbour Museum|o1]", "[the Harbour Museum|l1]"],
        ["[Ada Okoro|p1]", "[Ada Okoro|p1]", "[Ada Okoro|p1]", "[Ada Okoro|o1]"],
        ["[Plato|p1]", "[Plato|p1]"],
        ["[Barack Obama|p1] won", "[Barack Hussein Obama|p1] said [he|p1] won"],
        ["[the U.S.|l1] did", "[America|l1] did", "[the USA|o1] did", "[the United States|l1] did"],
        ["in [Florida|l1].", "in [Fla.|l1] today"],
        ["[the Labor Department|o1] said so", "[the Department of Labor|o1] said so"],
        ["[Facebook|p1] rose", "[Facebook|o1] fell", "on [Facebook|l1].", "use [Facebook|t1] now"],
        ["[Donald Trump|p1] won", "[Trump|p1] said [he|p1] won", "[Mr. Trump|p1] left"],
    ],
)
def test_one_entity(tmp_path, texts):
    assert groups(write_marked(tmp_path, *texts)) == ["0123"[: len(texts)]]


@pytest.mark.parametrize(
    "texts",
    [
        ["[Marie Curie|p1], [Curie|p1]", "[Pierre Curie|p1], [Curie|p1]", "[Curie|p1]", "[Curie|p1]"],
        ["[Mr Smith|p1]", "[Mr Smith|p1]", "[Mrs Smith|p1]"],
        ["[Smith|p1] said [he|p1] would", "[Smith|p1] said [she|p1] would"],
        ["[George W. Bush|p1]", "[George H. W. Bush|p1]", "[George Bush|p1]"],
        ["[Tom Reyes Jr.|p1]", "[Tom Reyes|p1]"],
        ["[Washington|p1] said [he|p1] would", "[Washington|l1]"],
        ["[Alex Morgan|p1] said [he|p1] would", "[Alex Morgan|p1] said [she|p1] would"],
        ["[Tom|p1] said [he|p1] would", "[Tom|p1] said [he|p1] could"],
        ["[the House|o1] met", "[the White House|o1] said no"],
        ["[Labor Party|o1]", "[Ohio Labor Party|o1]"],
        ["[Hunter|p1] left.", "[Huntsman|p1] came."],
        ["[Ann Lee|p1], wrongly linked to [Bob Lee|p1]", "[Bob Lee|p1]"],
        ["[West Virginia|l1], wrongly linked to [Virginia|l1]", "[Virginia|l1]"],
        ["[Mexico City|l1], wrongly linked to [Mexico|l1]", "[Mexico|l1]"],
        ["[Art Council|o1] ([AC|o1])", "[Auto Club|o1] ([AC|o1])", "[AC|o1]"],
    ],
)
def test_different_entities(tmp_path, texts):
    assert groups(write_marked(tmp_path, *texts)) == list("0123"[: len(texts)])


def test_an_entry_counts_pronouns_and_joins_split_chains(tmp_path):
    texts = [
        "[Marie Curie|p1], [she|p1], [Curie|p1], [1903|d1], [Vice President|p3], [Marie Curie|p2]",
        "",
        "[Dr Marie Curie|p1]",
    ]
    (entry,) = rows(write_marked(tmp_path, *texts), "entities")
    assert (entry["name"], entry["aliases"], entry["semantic_class"]) == ("Marie Curie", ["Curie"], "person")
    assert (entry["n_documents"], entry["n_mentions"]) == (2, 5)
    assert [row["entity_ids"] for row in rows(tmp_path, "entity_documents")] == [[0, 3], [0]]


def test_key_phrases_are_those_that_set_a_document_apart(tmp_path):
    rare = " ".join(f"[a gadget{number}|t{number}]" for number in range(1, 21))
    write_marked(tmp_path, f"[the day|t0] {rare}", "[a day|t0] [the sea wall|t1]", "[days|t0] [sea walls|t1]")
    phrases = {row["name"]: row["n_documents"] for row in rows(tmp_path, "phrases")}
    assert len(phrases) == 22 and phrases["gadget20"] == 1
    assert sorted(documents for name, documents in phrases.items() if name.startswith(("day", "sea"))) == [
        2,
        2,
    ]


def test_the_core_of_a_phrase():
    assert core_phrase("the town's two sea walls, which failed", "walls") == "sea walls"
    assert core_phrase("a lot of it", "lot") == core_phrase("25%", "%") == ""
    for singular, plural in [("city", "cities"), ("movie", "movies"), ("box", "boxes"), ("virus", "viruses"),
                             ("house", "houses"), ("class", "classes"), ("church", "churches")]:  # fmt: skip
        assert phrase_key(singular) == phrase_key(plural)


def test_the_same_results_give_the_same_bytes_and_only_our_files_go(tmp_path):
    folder = write_marked(tmp_path, "[Ann Lee|p1] has [a boat|t1]") / "catalogue"
    before = files(tmp_path)
    write_catalogue(tmp_path)
    assert files(tmp_path) == before
    (folder / "notes.txt").touch()
    remove_catalogue(tmp_path)
    assert [file.name for file in folder.iterdir()] == ["notes.txt"]


def test_a_surname_keeps_the_title_that_tells_its_bearers_apart(tmp_path):
    write_marked(tmp_path, "[Mrs Clay|p1], [Mr Clay|p2], [Mrs. Clay|p3], [she|p3]")
    assert [(row["name"], row["n_mentions"]) for row in rows(tmp_path, "entities")] == [
        ("Mrs Clay", 3),
        ("Mr Clay", 1),
    ]


TEXTS = [
    "",
    "[Marie Curie|p1], [Curie|p1] and [a lab|t1]",
    "[Marie Curie|p1], [Curie|p2] and [a lab|t1]",
    "[Curie|p1] said [she|p1] would",
    "[Curie|p1] said [he|p1] would",
    "[the World Health Organization|o1] ([WHO|o1])",
    "[WHO|o1] has [labs|t1]",
    "[Pierre Curie|p1] said [he|p1] would",
]
COLLECTIONS = st.dictionaries(st.sampled_from("abcde"), st.sampled_from(TEXTS))


@settings(derandomize=True, deadline=None, max_examples=12)
@given(COLLECTIONS, COLLECTIONS)
def test_a_renewed_catalogue_equals_a_fresh_one(tmp_path_factory, before, after):
    def write(texts, **options):
        found = [annotated(doc_id, text) for doc_id, text in texts.items()]
        return write_results(tmp_path_factory.mktemp("out"), found, **options)

    def content(out):
        tables = {
            file.stem: pq.read_table(file).to_pydict() | {"entity_key": None}
            for file in (out / "catalogue").glob("*.parquet")
        }
        with closing(sqlite3.connect(out / "catalogue/kept.sqlite")) as database:
            return tables, [line for line in database.iterdump() if "entity_keys" not in line]

    assert content(write(after, previous=write(before))) == content(write(after))


def test_only_changed_documents_are_collected_again(tmp_path, monkeypatch):
    old = write_marked(tmp_path / "old", *TEXTS)
    untouched, collect, seen = files(old), kept.collect, []
    monkeypatch.setattr(
        kept, "collect", lambda rows: seen.append(rows["mentions"][0]["text"]) or collect(rows)
    )
    write_marked(tmp_path / "new", "[Plato|p1]", *TEXTS[2:], previous=old)
    assert seen == ["Plato"] and files(old) == untouched


def test_a_damaged_or_older_catalogue_is_not_reused(tmp_path):
    fresh = write_marked(tmp_path / "fresh", *TEXTS)
    damaged = shutil.copytree(fresh, tmp_path / "damaged")
    (damaged / "catalogue/kept.sqlite").write_bytes(files(fresh)["kept.sqlite"][::-1])
    for number, previous in enumerate([damaged, *(file.parents[1] for file in STORED)]):
        assert files(write_marked(tmp_path / str(number), *TEXTS, previous=previous)) == files(fresh)
