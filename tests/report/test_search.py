from urllib.parse import urlencode

import pytest
from annotated import annotated
from browsers import data_folder
from searches import DOCUMENTS, QUERIES

# What the list of documents would show for a query, without waiting for keys and scrolling.
SHOWN = """
const summary = Object.fromEntries(await load("summary"));
return Promise.all(arguments[0].map(async (query) => Promise.all(
  (await searchDocuments(summary, query)).map(async (row) => {
    const passage = foundDocumentCells(summary, row, query)[0].at(-1);
    // A passage is filled when it comes into sight.
    Object.assign(passage.style, { position: "fixed", top: 0 });
    document.body.append(passage);
    while (!passage.textContent) await new Promise((done) => setTimeout(done, 10));
    return [summary.documents[row.doc].id, passage.querySelector("strong")?.textContent ?? null];
  }))));
"""


@pytest.fixture(scope="session")
def library(publish):
    return publish(DOCUMENTS)


def test_the_table_of_queries(page, library):
    page.open(library)
    shown = page.run(f"return (async () => {{{SHOWN}}})()", list(QUERIES))
    assert {query: list(map(tuple, rows)) for query, rows in zip(QUERIES, shown, strict=True)} == QUERIES


def test_a_list_of_entries_finds_names_as_written_and_else_the_documents(page, library):
    page.open(library)
    for query, links, status in [
        ("Speaker Nancy Pelosi", ["Nancy Pelosi"], "1 of"),
        ("U.S.", ["U.S."], "1 of"),
        ("Mrs Clay", ["news/rumour.txt"], "Not in this list, but found in 1 document"),
        ("musg", ["Mr Musgrove", "Mrs Musgrove"], "2 of"),
    ]:
        page.fill("input", query)
        page.wait(lambda links=links: sorted(page.texts("td a")) == links)
        page.says("main [role=status]", status)


def test_a_near_miss_says_so_and_opens_where_the_words_come_closest(page, library):
    page.open(f"{library}#{urlencode({'doc': 'cards', 'q': 'the queen of hearts'})}")
    page.shows(".chosen", ["the queen of all the hearts"])
    page.says("#details", "Not in this document as a phrase")


def test_a_link_opens_at_the_mention_that_it_showed(page, library):
    page.open(f"{library}#list=documents&q=Biden")
    page.shows(".passage strong", ["Joe Biden"])
    page.click("td a")
    page.shows(".chosen", ["Joe Biden"])


def test_a_match_leaves_the_mention_under_it_whole_and_can_be_cleared(page, library):
    page.open(f"{library}#doc=news/vote.txt&q=saw+nancy")
    page.shows(".chosen", ["saw ", "Nancy"])
    page.click("mark mark.match")
    page.shows(".chosen", ["Nancy Pelosi"])
    page.click("button", "Clear search")
    page.shows(".match, .searched", [])
    page.shows(".chosen", ["Nancy Pelosi"])
    page.wait(lambda: "q=" not in page.driver.current_url)


def test_a_load_shows_while_it_lasts_and_a_failed_one_is_tried_again(page, publish):
    report = publish([annotated("story", "[Ann Lee|p1] ran.")])
    texts = data_folder(report) / "texts-0.js"
    hidden = texts.rename(texts.with_suffix(".away"))
    page.open(report + "#doc=story")
    page.says("[role=alert]", "texts-0.js is missing")
    hidden.rename(texts)
    page.click("button", "Try again")
    page.shows("article", ["Ann Lee ran."])
    assert page.run("load('names'); return document.getElementById('loading').textContent") == "Loading…"
    page.shows("#loading", [""])


def test_a_long_text_among_the_results_is_cut_into_words_once_for_all_keys(page, publish):
    page.open(
        publish([annotated("novel", "The harbour was quiet that evening, said the BBC. " * 2000)])
        + "#list=documents"
    )
    # Without rules, a text that had to be cut anew would throw at its first acronym.
    is_first_cut = """return loadDocument({ file: 0, place: 0 })
        .then((data) => (window.firstCut ??= cutText(null, data)) === cutText(null, data))"""
    for query in ("harbour", "harbour was", "quiet that evening"):
        page.fill("input", query)
        page.shows(".passage strong", [query])
        assert page.run(is_first_cut)
