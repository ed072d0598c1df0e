import shutil

import pytest
from annotated import annotated, write_results
from playwright.sync_api import expect, sync_playwright

from corefine.read.items import Unreadable
from corefine.report.site import write_report
from corefine.results import ItDecision, Query

MARKUP = '</script><img src=x onerror="document.title=1"><b>&amp;'
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
IT = ItDecision(
    0, 2, "extraposition", 0.97, True, queries=(Query("n_it", "it is clear that", 1234),), reason=MARKUP
)
STORY = annotated(
    "story", "It is clear that 😀 [Zoë Lee|p1] lost [[her|p1] hat|t1]. [She|p1] liked [it|t1].", [IT]
)


@pytest.fixture(scope="module")
def browser():
    chromium = (
        shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("Chromium is absent")
    )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def report(browser, tmp_path):
    """Opens a report from the disk, and fails the test on any script error or request for anything else."""
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on(
        "request", lambda request: request.url.startswith(tmp_path.as_uri()) or faults.append(request.url)
    )

    def show(found, route="", **options):
        write_report(write_results(tmp_path / "out", found, per_part=1000, **options), tmp_path / "report")
        page.goto((tmp_path / "report/index.html").as_uri() + route)
        return page

    yield show
    page.close()
    assert faults == []


def test_a_chain_lights_on_hover_and_on_focus(report):
    page = report([STORY], "#doc=0")
    expect(page.locator("mark")).to_have_text(["It", "Zoë Lee", "her hat", "her", "She", "it"])
    assert page.locator("article").text_content() == STORY.document.text
    page.locator("mark").last.hover()
    expect(page.locator(".lit")).to_have_text(["her hat", "it"])
    page.locator("mark").first.focus()
    page.keyboard.press("Tab")
    expect(page.locator(".lit")).to_have_text(["Zoë Lee", "her", "She"])
    page.keyboard.press("ArrowRight")
    expect(page.locator("#details")).to_contain_text("her refers back to Zoë Lee (model, score 0.90)")


@pytest.mark.parametrize("command", ["resolve", "it"])
def test_the_evidence_for_it(report, command):
    found = STORY if command == "resolve" else annotated("story", STORY.document.text, [IT])
    page = report([found], "#list=documents", command=command)
    page.get_by_role("link", name="story").click()
    page.locator("mark").first.click()
    for evidence in ("extraposition", "0.97", "it is clear that", "1,234"):
        expect(page.locator("#details")).to_contain_text(evidence)


def test_markup_shows_as_text_everywhere(report):
    found = [annotated(MARKUP, f"It [{MARKUP} Lee|o1] and [it|o1]", [IT])]
    page = report(found, errors=[Unreadable(MARKUP, "", "why")])
    steps = [
        page.locator("td a"),
        page.locator("td a"),
        page.locator("mark").first,
        page.get_by_text("Not processed"),
    ]
    for step in steps:
        step.click()
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("img, b")).to_have_count(0)
    expect(page.locator("h1")).to_have_text("Not processed")


def test_search_leads_to_the_passage_among_10000_documents(report):
    found = [annotated(f"doc{n}", f"[Ann Lee{n}|p1] saw [Oslo|l1]. " + "Rain. " * 20) for n in range(9999)]
    page = report([*found, STORY])
    expect(page.locator("tbody tr")).to_have_count(100)
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("tbody tr")).to_have_count(200)
    page.get_by_role("searchbox").fill("lee ZOE")
    page.get_by_role("link", name="Zoë Lee").click()
    page.get_by_role("link", name="story").click()
    expect(page.locator(".lit")).to_have_text(["Zoë Lee", "her", "She"])
    page.go_back()
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("lee ZOE")


def test_a_novel_is_paged_and_chains_cross_pages(report):
    novel = annotated(
        "novel",
        "[Ann|p1] slept.\n\n" + "😀 [Bob|p2] said that [he|p2] would wait.\n\n" * 3000 + "[She|p1] woke.",
    )
    page = report([novel], "#doc=0&chain=0")
    expect(page.locator(".lit")).to_have_text(["Ann"])
    page.keyboard.press("ArrowRight")
    expect(page.locator(".lit")).to_have_text(["She"])
    expect(page.locator(".lit")).to_be_in_viewport()
    pager, texts = page.get_by_role("combobox").first, []
    for index in range(pager.locator("option").count()):
        pager.select_option(index=index)
        texts.append(page.locator("article").text_content())
    assert len(texts) > 3 and "".join(texts) == novel.document.text
