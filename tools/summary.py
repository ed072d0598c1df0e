"""Write the table that opens the results, and the README's, from the other tables of the results.

Usage: python tools/summary.py
"""

import re

from bench.figure_blocks import ROOT, write_table

from corefine.evaluate.markdown import markdown_table

RESULTS = ROOT / "docs" / "results.md"
SYSTEMS = {"Default": "**corefine**", "`--fast`": "**corefine** `--fast`"}
HEADER = ["System", "Source", "OntoGUM", "GAP", "LitBank", "Speakers", "Speed"]
PEERS = [
    ["SpanBERT", "Published", "64.6", "", "", "", ""],
    ["Maverick", "Published", "", "", "78.0", "", ""],
    ["BookNLP, small", "Published", "", "", "76.4", "86.4", ""],
    ["BookNLP, big", "Published", "", "", "79.0", "89.9", ""],
    ["xrenner", "Run here", "50.7", "41.6", "", "", "0.15 to 0.18"],
    ["neuralcoref", "Run here", "39.4", "54.5", "", "", "0.15 to 0.18"],
    ["coreferee", "Run here", "", "49.6", "", "", "0.15 to 0.18"],
]
# Stands where the benchmark ran without PyTorch.
FASTCOREF_SPEED = "0.14"


def block(name: str) -> str:
    page = RESULTS.read_text(encoding="utf-8")
    return page.split(f"<!-- figures: {name} -->")[1].split("<!-- end -->")[0]


def cells(table: str, title: str) -> list[str]:
    """The figures of the first row whose title contains `title`; none if there is no such row."""
    row = re.search(rf"^\|[^|]*{re.escape(title)}[^|]*\|(.*)\|$", table, re.MULTILINE)
    return [cell.strip() for cell in row[1].split("|")] if row else []


def scores(name: str, title: str) -> list[str]:
    default, fast, *_ = cells(block(name), title)
    return [default, fast]


def speeds(title: str) -> str:
    """The block has a table for each kind of processor that has run the benchmark."""
    measured = re.findall(r"(.*?)^Measured on ([^\n]*)", block("speed-headline"), re.MULTILINE | re.DOTALL)
    figures = {
        "with VNNI" if "with VNNI" in machine else "without VNNI": row[-1]
        for table, machine in measured
        if (row := cells(table, title))
    }
    return ", ".join(f"{figures[kind]} {kind}" for kind in sorted(figures))


def tables() -> dict[str, str]:
    ontogum, gap = scores("coreference", "OntoGUM, CoNLL F1"), scores("coreference", "GAP F1")
    litbank = [cells(block("litbank"), "LitBank")[-1], ""]
    speed = [speeds("corefine resolve"), speeds("--fast")]
    columns = [
        SYSTEMS.values(),
        ["Run here"] * 2,
        ontogum,
        gap,
        litbank,
        scores("speakers", "LitBank"),
        speed,
    ]
    fastcoref = ["fastcoref's encoder", "Run here", "", "", "", "", speeds("fastcoref") or FASTCOREF_SPEED]
    headline = [
        ["OntoGUM, CoNLL F1", *ontogum],
        ["GAP F1", *gap],
        ["Replaced pronouns, precision", *scores("replacements", "test, right")],
        ["Replaced pronouns, recall", *scores("replacements", "test, coverage")],
        ["Speed, with spaCy's `en_core_web_md` as 1", *speed],
    ]
    return {
        "summary": markdown_table(HEADER, [*zip(*columns, strict=True), *PEERS, fastcoref], text_columns=2),
        "headline": markdown_table(["", *SYSTEMS], headline),
    }


if __name__ == "__main__":
    for name, markdown in tables().items():
        write_table(name, markdown)
