import pytest
from annotated import annotated
from browsers import PHONE, data_folder

FILLER = "Nothing happened for a while. " * 6
DOCUMENTS = [
    annotated("late", f"{FILLER}😀 Then [he|p1] came. [Barack Obama|p1] spoke of sea walls."),
    annotated("titled", "A wall by the sea.", title="Obama’s year", metadata={"author": "Zoë Ñ. Quist"}),
    annotated(
        "care", "Obamacare passed in [the House of Representatives|o1]. Ｆｕｌｌ ﬁgures: 東京, 𝒜lpha, 𠮷田."
    ),
]


@pytest.fixture(scope="session")
def library(publish):
    """Enough documents for the words, texts and entries to lie in several files each."""
    many = [annotated(f"doc{n}", f"[Ann Lee{n}|p1] saw [Oslo|l1]. {FILLER}") for n in range(800)]
    report = publish([*many, *DOCUMENTS])
    assert all((data_folder(report) / f"{kind}-1.js").exists() for kind in ("words", "texts", "entities"))
    return report


@pytest.fixture(scope="session")
def shelf(publish):
    return publish(DOCUMENTS)


def test_titles_metadata_and_whole_texts_are_searched(page, library):
    page.open(library + "#list=documents")
    for query, titles in [
        ("Obama", ["late", "Obama’s year"]),
        ("obamac", ["care"]),
        ("zoe quist", ["Obama’s year"]),
        ("lee799 oslo", ["doc799"]),
        ("sea wall", ["late", "Obama’s year"]),
        ("zzz", []),
        ("full figures alpha 東京", ["care"]),
        ("sea (.*", ["Obama’s year", "late"]),
    ]:
        page.fill("input", query)
        page.shows("td a", titles)
    page.open(library + "#list=documents&q=𠮷田")
    page.shows(".passage strong", ["𠮷田"])


def test_a_search_leads_to_its_words_in_the_text(page, library):
    page.open(library + "#list=documents")
    page.fill("input", "sea wall")
    page.shows(".passage strong", ["sea walls", "wall by the sea"])
    page.click("td a")
    page.shows(".chosen", ["sea walls"])
    page.driver.back()
    page.shows("td a", ["late", "Obama’s year"])
    assert page.find("input[type=search]").get_property("value") == "sea wall"


def test_an_entity_shows_a_passage_about_it(page, library):
    page.open(library)
    page.fill("input", "obama BARACK")
    page.shows("td a", ["Barack Obama"])
    page.click("td a")
    page.says(".passage", "Then he came. Barack Obama spoke of sea walls.")
    page.shows(".passage strong", ["Barack Obama"])


@pytest.mark.parametrize("route", ["#list=entities", "#list=documents&q=oslo", "#list=entities&entry=0"])
def test_back_and_reload_keep_the_place_in_a_long_list(page, library, route):
    page.open(library + route)
    page.click("button", "Show more")
    link = "return document.querySelectorAll('td a')[170]"
    page.run("arguments[0].scrollIntoView({ block: 'center' })", page.run(link))
    where, heading = page.box(page.run(link)), page.texts("h1")
    page.run(link).click()
    page.wait(lambda: page.texts("h1") != heading)
    for come_again in (page.driver.back, page.driver.refresh):
        come_again()
        assert page.box(page.wait(lambda: page.run(link))) == pytest.approx(where, abs=1)
        assert page.driver.switch_to.active_element == page.run(link)


def test_a_bad_address_is_explained(page, shelf):
    for route in [
        "doc=none",
        "doc=__proto__",
        "entry=99999",
        "entry=-1",
        "entry=length",
        "list=documents&entry=0",
    ]:
        page.open(f"{shelf}#{route}")
        page.says("[role=alert]", "This report has no")
    for route in ["page=99&chain=7-x&at=m9", "page=-4&chain=length", "page=x&at=%E0%A4%A&q=%00"]:
        page.open(f"{shelf}#doc=late&{route}")
        page.shows("article", [DOCUMENTS[0].document.text])


def test_names_stay_whole_on_a_phone(page, shelf):
    page.resize(PHONE)
    page.open(shelf + "#q=house")
    lines = page.run(
        "const range = new Range(), name = arguments[0].firstChild;"
        "range.setStart(name, name.data.indexOf('Rep')); range.setEnd(name, name.length);"
        "return range.getClientRects().length",
        page.find("td a", "House of Representatives"),
    )
    assert lines == 1 and page.run("return document.documentElement.scrollWidth") <= PHONE[0]
