from dataclasses import replace
from math import nan
from pathlib import Path

import pytest
from annotated import annotated
from browsers import DESKTOP, PHONE
from selenium.webdriver import Keys

from corefine.it.reasons import model_said
from corefine.read.items import Unreadable
from corefine.report.site import write_report
from corefine.results import ItDecision, Query, Substitution
from corefine.rewrite.edits import Edit, applied

MARKUP = '</script><img src=x onerror="document.title=1"><b>&amp;'
QUERIES = (Query("n_it", "it is|was clear that", 1234), Query("n_others", "which|this is|was clear that", 1))
ASKED = 'Does it stand in for the clause "that 😀 Zoë Lee lost ..."?'
RIVALS = 'has such wording 318 times with "it" and never with a pronoun that must refer.'
REASON = f"{ASKED} The counts say yes: the index {RIVALS} {model_said('extraposition', 0.97, nan, True)}"
IT = ItDecision(0, 2, "extraposition", 0.97, True, queries=QUERIES, reason=f"{REASON} r' = 0.01 {MARKUP}")
STORY = annotated(
    "story",
    "It is clear that 😀 [Zoë Lee|p1] lost [[her|p1] hat|t1]. [She|p1] liked [it|t1]. "
    "“Oh,” said [Mrs Clay|p2]. “Hm.”",
    [IT],
    said=[("“Oh,”", "p2"), ("“Hm.”", None)],
)
SHE = STORY.mentions[3]
STORY = replace(
    STORY,
    resolved_text=STORY.document.text.replace("She", "Zoë Lee"),
    substitutions=[Substitution(3, 0, SHE.start, SHE.end, SHE.start, SHE.start + 7, "Zoë Lee", 0.93)],
)
NOVEL = annotated(
    "a novel & more",
    "[Ann|p1] slept.\n\n"
    + "😀 [Bob|p2] said that [he|p2] would wait, and went on waiting through the long afternoon.\n\n" * 1000
    + "[She|p1] woke. [Ann|p3] left.",
)


@pytest.fixture(scope="session")
def story(publish):
    return publish([STORY, annotated("other", "[Zoë Lee|p1] ran.")]) + "#doc=story"


@pytest.fixture(scope="session")
def novel(publish):
    return publish([NOVEL]) + "#doc=a+novel+%26+more"


def place(page):
    number = page.find(".stepper input").get_property("value")
    return page.find("select").get_property("selectedIndex") + 1, page.texts("#details h2"), number


def test_a_chain_lights_on_hover_and_on_focus(page, story):
    page.open(story)
    page.shows("mark", ["It", "Zoë Lee", "her hat", "her", "She", "it", "Mrs Clay"])
    page.shows("article", [STORY.document.text])
    page.hover(page.find("mark", "it"))
    page.shows(".lit", ["her hat", "it"])
    page.click("mark", "It")
    page.press(Keys.TAB)
    page.shows(".lit", ["Zoë Lee", "her", "She"])
    page.press(Keys.RIGHT)
    page.says("#details", "her refers back to Zoë Lee (model, score 0.90)")


def test_the_reason_for_it_comes_in_words_and_the_counts_on_request(page, publish, story):
    for address in (
        story,
        publish([annotated("story", STORY.document.text, [IT])], command="it") + "#doc=story",
    ):
        page.open(address)
        page.click("mark")
        for words in (
            "holds the place of that 😀 Zoë Lee lost …",
            "97% sure",
            "318 times with “it”, and never",
        ):
            page.says("#details", words)
        assert "".join(page.texts(".about")) == "that 😀 Zoë Lee lost"
    assert not any(
        jargon in page.find("#details").text for jargon in ("r' =", "n_it", "extraposition", "1,234")
    )
    page.click("#details summary")
    for words in ("starter index", "these words after “it” · n_it", "r' = 0.01"):
        page.says("#details", words)


def test_markup_shows_as_text_everywhere(page, publish):
    about = {"title": MARKUP, "metadata": {MARKUP: MARKUP, "author": MARKUP, "url": "javascript:alert(1)"}}
    found = annotated(MARKUP, f"It [{MARKUP} Lee|p1] and [she|p1]", [IT], [("and", "p1")], **about)
    page.open(publish([found], errors=[Unreadable(MARKUP, "", "why")]))
    steps = [
        ("td a", f"{MARKUP} Lee"),
        ("td a", MARKUP),
        ("mark", MARKUP),
        ("#tabs a:last-child", "Not processed"),
    ]
    for selector, heading in steps:
        page.click(selector)
        page.shows("h1", [heading])
        page.says("main", MARKUP)
        assert page.texts("img, b, a[href^=javascript]") == []


@pytest.mark.parametrize(("name", "link", "documents"), [("Zoë Lee", "(1)", 2), ("Mrs Clay", "(0)", 1)])
def test_the_keyboard_reaches_other_documents_for_the_chosen_person(page, story, name, link, documents):
    page.open(story)
    page.run("arguments[0].focus()", page.find("mark", name))
    page.press(Keys.ENTER, *[Keys.TAB] * 7)
    assert page.driver.switch_to.active_element.text == f"In other documents {link}"
    page.press(Keys.ENTER)
    page.shows("h1", [name])
    assert len(page.texts("tbody tr")) == documents
    page.driver.back()
    page.shows(".chosen", [name])


def test_the_cast_speakers_and_resolved_text(page, story):
    page.open(story)
    page.shows(".chains td", ["Zoë Lee", "3", "", "Mrs Clay", "1", "1"])
    labels = "return [...document.querySelectorAll('.speaker')].map((node) => node.dataset.name)"
    assert page.run(labels) == ["Mrs Clay", "?"]
    page.button("1 quotation of Mrs Clay").click()
    page.says("#details", "Said by Mrs Clay")
    page.click("label", "Resolved text")
    page.click("mark.replaced")
    page.says("#details", "The resolved text has Zoë Lee for She (93% sure)")
    page.click("label", "Speakers")
    page.wait(lambda: "speakers=0" in page.driver.current_url)
    page.open(page.driver.current_url)
    page.shows("article", [STORY.resolved_text])
    page.shows("mark", ["It", "Zoë Lee", "her hat", "her", "Zoë Lee", "it", "Mrs Clay"])
    assert page.run(labels) == []


def test_a_mended_verb_an_unsure_speaker_and_a_chosen_quotation_are_marked(page, publish):
    talk = annotated(
        "talk",
        "😀 [Ann|p1] came. “Now [I|p1] hope so.” “Good.”",
        said=[("“Now I hope so.”", "p1"), ("“Good.”", "p1")],
    )
    at = talk.mentions[1].start
    resolved, edits = applied(
        talk.document.text, [Edit(1, 0, at, at + 1, "Ann", 0.9), Edit(1, None, at + 2, at + 6, "hopes", 0.9)]
    )
    quotations = [talk.quotations[0], replace(talk.quotations[1], confidence=0.49)]
    page.open(
        publish([replace(talk, resolved_text=resolved, substitutions=edits, quotations=quotations)])
        + "#doc=talk&resolved=1"
    )
    page.shows("article .replaced", ["Ann", "hopes"])
    assert (
        page.run("return getComputedStyle(arguments[0]).fontWeight", page.find(".replaced", "hopes")) == "700"
    )
    page.button("Said by Ann").click()
    assert "".join(page.texts(".about")) == "“Now Ann hopes so.”"
    page.click("mark.replaced")
    page.says("#details", "hope becomes hopes")
    page.shows(".about", [])
    page.click(".speaker.unsure")
    page.shows("#details h2", ["Perhaps said by Ann"])
    page.shows(".about", ["“Good.”"])
    page.shows("article", [resolved])
    assert page.find(".unsure").get_attribute("data-name") == "perhaps Ann"


def test_keys_scroll_after_a_turn_and_follow_a_chain_from_the_panel(page, novel):
    page.open(novel)
    page.button("Next page").click()
    for key in (Keys.DOWN, Keys.PAGE_DOWN, Keys.SPACE, Keys.END):
        before = page.settled_scroll()
        page.press(key)
        page.wait(page.settled_scroll, before.__lt__)
        assert place(page)[0] == 2
    page.run("arguments[0].focus()", page.button("Next page"))
    page.press(Keys.ENTER, Keys.ENTER)
    assert place(page)[0] == 4
    page.open(novel)
    page.run("arguments[0].focus()", page.find("mark", "Bob"))
    page.press(Keys.ENTER, Keys.RIGHT, Keys.RIGHT, *[Keys.TAB] * 7, Keys.RIGHT, Keys.RIGHT, Keys.LEFT)
    assert place(page) == (1, ["Bob"], "4") and page.driver.switch_to.active_element == page.find("#details")


def test_back_after_a_jump_from_the_cast_returns_to_the_place(page, novel):
    page.open(novel + "&page=3")
    page.run("scrollTo(0, 900)")
    page.click(".chains button", "Ann")
    assert place(page)[0] == 1
    page.driver.back()
    page.wait(lambda: (place(page)[0], page.run("return scrollY")), lambda seen: seen == (3, 900))


def test_the_pages_of_a_novel_hold_its_whole_text(page, novel):
    page.open(novel)
    texts = page.texts("article")
    while page.button("Next page").is_enabled():
        page.button("Next page").click()
        texts += page.texts("article")
    assert len(texts) > 3 and "".join(texts) == NOVEL.document.text
    page.driver.back()
    page.shows("article", texts[-2:-1])
    page.driver.refresh()
    page.shows("article", texts[-2:-1])


def test_a_link_opens_all_the_mentions_that_it_promises(page, novel):
    page.open(novel.split("#")[0])
    page.click("td a", "Ann")
    page.shows("td.number", ["3"])
    page.click("td a")
    page.says("#details", "3 mentions in 2 chains")
    page.press(Keys.RIGHT)
    page.shows(".lit", ["She", "Ann"])
    assert page.is_in_sight(page.find(".chosen"))


def test_reload_back_and_a_copied_link_keep_the_page_chain_and_mention(page, novel):
    page.open(novel)
    page.click("mark", "Bob")
    page.fill(".stepper input", "1200", Keys.ENTER)
    page.wait(lambda: "at=m1200" in page.driver.current_url)

    def leave_and_return():
        page.click("#details a")
        page.shows("h1", ["Bob"])
        page.driver.back()

    for come_again in (page.driver.refresh, leave_and_return, lambda: page.open(page.driver.current_url)):
        come_again()
        page.shows(".chosen", ["he"])
        assert place(page) == (3, ["Bob"], "1200") and page.is_in_sight(page.find(".chosen"))


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_buttons_stay_under_the_pointer_and_the_mention_in_sight(page, novel, size):
    page.resize(size)
    page.open(novel)
    page.click("mark", "Bob")
    where = pytest.approx(page.box(page.button("Next")), abs=1)
    for label, expected in [
        ("Next", "2"),
        ("Last", "2000"),
        ("Next", "2000"),
        ("Previous", "1999"),
        ("First", "1"),
    ]:
        page.button(label).click()
        assert place(page)[2] == expected and page.box(page.button("Next")) == where
        assert page.is_in_sight(page.find(".chosen"))


def test_on_a_phone_the_cast_comes_first_and_the_panel_covers_nothing_chosen(page, novel):
    page.resize(PHONE)
    page.open(novel)
    assert page.box(page.find(".chains"))["bottom"] < page.box(page.find("article"))["top"] < PHONE[1]
    word = page.run("return document.querySelectorAll('mark')[40]")
    page.run("arguments[0].scrollIntoView({ block: 'end' })", word)
    word.click()
    assert page.find("#details").is_displayed() and page.is_in_sight(word)
    page.button("Close").click()
    assert not page.find("#details").is_displayed()
    assert page.run("return document.documentElement.scrollWidth") <= PHONE[0]


@pytest.mark.parametrize("version", ["v1", "v2", "v3", "v4"])
def test_stored_results_open(page, tmp_path, version):
    write_report(Path(__file__).parents[1] / "fixtures" / version / "catalogued", tmp_path / "report")
    page.open((tmp_path / "report/index.html").as_uri())
    page.click("td a", "Ann Lee")
    page.shows(".passage strong", ["Ann Lee"])
    page.click("td a")
    page.shows(".lit", ["Ann Lee", "She"])


def test_a_resolved_text_with_no_list_of_edits_is_shown_plain(page, publish):
    page.open(publish([replace(STORY, substitutions=())]) + "#doc=story&resolved=1")
    page.shows("article", [STORY.resolved_text])
    page.click(".chains button")
    page.shows(".lit", ["Zoë Lee", "her", "She"])


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_hard_wraps_flow_and_other_line_breaks_stay(page, publish, line_end):
    wrapped = [
        "The tide had gone out long before anyone in the village thought of the",
        "boats, and so [Ann|p1] walked down to the harbour alone and waited for",
        "[her|p1] brother.",
    ]
    verse = line_end.join(["", "", "The sea is wide,", "and deep the tide."])
    page.open(publish([annotated("tale", line_end.join(wrapped) + verse)]) + "#doc=tale")
    page.shows("mark", ["Ann", "her"])
    (text,) = page.texts("article")
    assert text.endswith(verse) and not set(line_end) & set(text.removesuffix(verse))
