"""The manual's examples run and print what it says, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import pytest
import summary

ROOT = Path(__file__).resolve().parent.parent
MANUAL = sorted(ROOT.glob("docs/**/*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL]
# Blocks marked `console` or `py` need a network, a server or the reader's own files, and are not run.
EXAMPLE = re.compile(r"^```(sh|python)\n(.*?)^```\n(?:\n```text\n(.*?)\n```)?", re.MULTILINE | re.DOTALL)
NUMBER = r"(\d+(?:\.\d+)?)"


def read(page):
    return page.read_text(encoding="utf-8")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def prose(page):
    return re.sub(r"^```.*?^```", "", read(page), flags=re.MULTILINE | re.DOTALL)


def shows(shown, printed):
    """`...` stands for anything. Numbers may be a twentieth off, as scores differ between processors."""
    pattern = ".*?".join(
        NUMBER.join(map(re.escape, re.split(NUMBER, piece.strip())[::2])) for piece in shown.split("...")
    )
    found = re.search(pattern, printed, re.DOTALL)
    numbers = [float(number) for number in re.findall(NUMBER, shown)]
    return bool(found) and list(map(float, found.groups())) == pytest.approx(numbers, rel=0.05)


def run(language, code, variables):
    if language == "python":
        with redirect_stdout(StringIO()) as printed:
            exec(code, variables)
        return printed.getvalue()
    ran = subprocess.run(["sh", "-ec", code], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert ran.returncode == 0, f"{code}\n{ran.stdout}"
    return ran.stdout


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(read(page))], ids=name_of)
def test_examples_print_what_the_page_shows(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    variables = {}
    for language, code, shown in EXAMPLE.findall(read(page)):
        printed = run(language, code, variables)
        assert shows(shown, printed), f"{code}\nThis printed:\n{printed}\nThe page shows:\n{shown}"


@pytest.mark.parametrize(
    ("shown", "expected"),
    [("Ann ... 0.90", True), ("Ann ... 0.70", False), ("Bob ... 0.92", False), ("Ann 0.92", False)],
)
def test_shown_output_is_compared(shown, expected):
    assert shows(shown, "she -> Ann Lee 0.92\n") is expected


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_a_file_and_a_heading(page):
    broken = [
        (target, anchor)
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_contents_list_every_page():
    contents = ROOT / "docs" / "README.md"
    listed = {contents, *(target for target, _ in links(contents))}
    assert set(MANUAL) - listed == set()


def test_the_pages_that_code_names_exist():
    files = [
        path for kind in ("py", "txt") for top in ("src", "tools") for path in ROOT.glob(f"{top}/**/*.{kind}")
    ]
    named = {name for path in files for name in re.findall(r"\bdocs/[\w/-]+\.md", read(path))}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_the_summaries_repeat_the_measured_tables():
    """`python tools/summary.py` renews them."""
    tables = summary.tables()
    assert tables["summary"] in read(summary.RESULTS)
    assert tables["headline"] in read(ROOT / "README.md")
