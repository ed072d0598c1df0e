"""What each control writes, in a browser."""

from correcting import at, write_lines
from reviewing import DOCUMENTS, MARKUP, TEXTS, lines_of
from selenium.webdriver import Keys

from corefine.report.site import write_report

STORY = TEXTS["story"]
SHE, ANN, CLAY = at(STORY, "She"), at(STORY, "Ann\r\nLee"), at(STORY, "Mrs Clay")
VERDICTS = "return [...document.querySelectorAll('[data-verdict]')].map((node) => node.dataset.verdict)"


def holds(page, file, *records):
    """The page has had its answer too, so the next key counts."""
    page.wait(lambda: lines_of(file), lambda seen: seen == list(records))
    page.shows("#loading", [""])


def place(doc_id, words):
    return {"doc_id": doc_id, "mention": at(TEXTS[doc_id], words)}


def test_a_link_is_confirmed_denied_redirected_and_each_is_undone(page, visit, file):
    visit("doc=story&resolved=1")
    page.click("mark.replaced")
    page.says("#review", "Does She mean Ann Lee?")
    said = []
    for key, verdict, sign in [
        ("y", {"same_as": ANN}, "✓"),
        ("n", {"not_same_as": ANN}, "✗"),
        ("0", {"same_as": None}, "✗"),
    ]:
        page.press(key)
        said.append({"doc_id": "story", "mention": SHE, **verdict})
        holds(page, file, *said)
        assert page.run(VERDICTS) == [sign]
    page.click("#review button", "Point to")
    page.click("mark", "Mrs Clay")
    holds(page, file, *said, {"doc_id": "story", "mention": SHE, "same_as": CLAY})
    page.shows(".chosen", ["She"])

    page.driver.refresh()
    page.says("#review", "She means Mrs Clay.")
    page.says("#tabs", "Corrections (4, not yet applied)")
    page.click(".undo")
    holds(page, file, *said[1:], {"doc_id": "story", "mention": SHE, "same_as": CLAY})
    for kept in (said[1:], said[1:2], []):
        page.press("u")
        holds(page, file, *kept)
    assert page.run(VERDICTS) == []


def test_pointing_takes_the_keyboard_a_name_in_the_cast_or_unmarked_words(page, visit, file):
    visit("doc=story")
    page.click("mark", "he")
    page.says("#review", "he refers to nothing earlier. Is that right?")
    page.press("n", Keys.ESCAPE)
    page.says("#review", "Is that right?")
    page.press("p", "s")
    page.says("#alert", "Select the words")
    page.run(
        "const text = [...document.querySelector('article').childNodes]"
        ".find((n) => n.data?.includes('pilot'));"
        "getSelection().setBaseAndExtent(text, text.data.indexOf(' the old'), text, text.data.indexOf('.'))"
    )
    page.click("button", "Use the selected")
    he = {"doc_id": "story", "mention": at(STORY, "he")}
    said = [he | {"same_as": at(STORY, "the old pilot")}]
    holds(page, file, *said)
    page.press("p", Keys.TAB, Keys.ENTER)
    said.append(he | {"same_as": at(STORY, "her")})
    holds(page, file, *said)
    page.press("p")
    page.click(".chains button", "Mrs Clay")
    holds(page, file, *said, he | {"same_as": at(STORY, "Mrs Clay", 1)})


def test_a_speaker_is_confirmed_denied_or_given(page, visit, file):
    visit("doc=story")
    page.click(".speaker")
    where = page.box(page.find("#review button"))
    page.says("#review", "Does Mrs Clay say this?")
    known, clay = {"doc_id": "story", "quotation": at(STORY, "“Good\nnight,”")}, at(STORY, "Mrs Clay", 1)
    said = []
    for label, verdict in [
        ("Yes", {"speaker": clay}),
        ("No ", {"not_speaker": clay}),
        ("Nob", {"speaker": None}),
    ]:
        page.click("#review button", label)
        said.append(known | verdict)
        holds(page, file, *said)
        assert len(said) > 1 or page.box(page.find("#review button")) == where
    page.button("Said by someone unknown").click()
    page.press("p")
    page.click("mark", "Ann")
    holds(page, file, *said, {"doc_id": "story", "quotation": at(STORY, "“Hm.”"), "speaker": ANN})


def test_an_entry_is_renamed_merged_and_dropped_from_a_panel(page, visit, file):
    visit("doc=letter")
    page.click("mark", "Bergen")
    page.click("#review summary")
    entry = {"doc_id": "letter", "entry": at(TEXTS["letter"], "Bergen")}
    page.click("button", "Rename")
    page.press("?", Keys.ENTER)
    page.says("#alert", "Nothing was saved")
    page.fill("#review input", "Young Pyn", Keys.ENTER)
    said = [entry | {"name": "Young Pyn"}]
    holds(page, file, *said)
    page.click("button", "Merge into")
    page.press("osl")
    page.wait(lambda: [text[:4] for text in page.texts(".targets button")] == ["Oslo"])
    page.click(".targets button")
    said.append(entry | {"merge_with": place("news", "Oslo")})
    holds(page, file, *said)
    page.click("button", "Drop")
    holds(page, file, *said, entry | {"drop": True})
    page.click("#details a")
    page.says("main", "Bergen is dropped")
    assert len(page.texts(".said")) == 3


def test_an_entry_is_named_by_a_chain_that_has_not_been_split_off(page, visit, file):
    visit("list=entities&entry=0")
    first = page.texts("td a")[0]
    page.click("td button", "Split this off")
    page.shows("td button:disabled", ["Split off"])
    page.click("button", "Drop")
    page.says("main", "is dropped")
    split, drop = lines_of(file)
    assert first == split["doc_id"] != split["split_from"]["doc_id"] == drop["doc_id"]


def test_each_case_is_dealt_once_and_only_those_count(page, visit, file):
    write_lines(file, {"doc_id": "story", "mention": SHE, "not_same_as": ANN})
    visit("list=measure")
    page.says("#accuracy", "Nothing has been judged")
    asked = []
    for key, figure in [("y", "100% right: 1 of 1"), ("s", "1 skipped"), ("n", "50% right: 1 of 2")]:
        asked.append(page.texts(".asked")[0])
        page.press(key)
        page.says("#accuracy", figure)
        page.wait(lambda: page.texts(".asked") != asked[-1:])
    page.says("#accuracy", "95% interval: 9% to 91%")
    page.says("h2", "No replacements are left")
    assert sorted(asked) == ["he", "her", "she"] and page.texts("img, b") == []
    assert [(line["mention"][2], "same_as" in line, line["sample"]) for line in lines_of(file)[1:]] == [
        (asked[0], True, "replacement"),
        (asked[2], False, "replacement"),
    ]
    for words in reversed(asked[1:]):
        page.press("u")
        page.shows(".asked", [words])
    page.press("n")
    page.click(".last a")
    page.shows(".chosen", [asked[1]])


def test_dealt_speakers_and_joins(page, visit, file):
    for sample, kinds in [("speaker", ["speaker", "not_speaker"]), ("join", ["merge_with", "split_from"])]:
        visit(f"list=measure&sample={sample}")
        for key in "yn":
            before = page.texts(".excerpt")
            page.press(key)
            page.wait(lambda before=before: page.texts(".excerpt") != before)
        page.says("h2", "are left to judge")
        page.says("#accuracy", "1 of 2")
        assert [list(line)[2] for line in lines_of(file) if line["sample"] == sample] == kinds


def test_the_list_gives_the_command_and_shows_markup_as_text(page, visit, file):
    quist = DOCUMENTS[-1].mentions[0]
    named = {"doc_id": MARKUP, "entry": [quist.start, quist.end, quist.text], "name": MARKUP}
    write_lines(file, {"doc_id": "gone", "mention": SHE, "same_as": None}, named)
    visit("list=corrections")
    page.says("code", f"corefine resolve --update -o {file.parent} --corrections {file}")
    page.says("main", "gone is not in these results")
    page.says(".said", f"is renamed {MARKUP}")
    assert page.texts("img, b") == []
    page.click("td a")
    page.shows(".chosen", [quist.text])


def test_search_works_and_a_broken_file_is_explained(page, visit, file):
    visit("list=documents&q=old+pilot")
    page.click("td a", "story")
    page.click("mark", "She")
    file.write_text("{oops\n")
    page.press("y")
    page.says("#alert", f"Nothing was saved. {file}, line 1 is not JSON")
    assert file.read_text() == "{oops\n"


def test_the_static_report_has_no_controls(page, out, tmp_path):
    write_report(out, tmp_path / "report")
    page.open(f"{(tmp_path / 'report/index.html').as_uri()}#doc=story")
    page.click("mark", "She")
    page.says("#details", "refers back to")
    assert page.texts("#tabs a") == ["Entities", "Key phrases", "Documents"] and page.texts("#review") == []
    assert not any("fetch(" in script.read_text() for script in (tmp_path / "report").glob("*.js"))
