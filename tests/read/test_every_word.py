"""Every word of generated prose comes out of each format, in order."""

import io
import json
import re
import textwrap
from itertools import cycle

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from read import samples

WORDS = ["boat", "harbour", "she", "the", "of", "it", "Ann", "Okafor", "NOTE", "7", "1990", "script", "text"]
sentences = st.lists(st.sampled_from(WORDS), min_size=3, max_size=14).map(lambda w: f"Then {' '.join(w)}.")
prose = st.lists(st.lists(sentences, min_size=1, max_size=4).map(" ".join), min_size=1, max_size=6)
BLOCKS = [
    "<p>{}</p>",
    "<figure><figcaption>{}</figcaption></figure>",
    "<table><tr><td><b>{}</b></td></tr></table>",
    "<ul><li>{}</li></ul>",
    "<form><label>{}</label></form>",
    "<aside><pre>{}</pre></aside>",
]


def framed(frames, paragraphs, width):
    frames = frames[width % len(frames) :] + frames
    return "".join(frame.format(text) for frame, text in zip(cycle(frames), paragraphs, strict=False))


def lines(paragraphs, width):
    return [line for text in paragraphs for line in textwrap.wrap(text, width)]


def subtitles(paragraphs, width):
    return "".join(
        f"{n}\n0:00:01.0 --> 0:00:02.0\n{line}\n\n" for n, line in enumerate(lines(paragraphs, width))
    )


def token_rows(row, paragraphs):
    return "".join(
        "".join(row.format(*pair) for pair in enumerate(text.split(), 1)) + "\n" for text in paragraphs
    )


def parquet(paragraphs, _):
    buffer = io.BytesIO()
    pq.write_table(pa.table({"text": paragraphs}), buffer, row_group_size=2)
    return buffer.getvalue()


def pdf(paragraphs, width):
    rows = lines(paragraphs, width)
    pages = [
        [(50, 640 - 12 * row, 10, line) for row, line in enumerate(rows[first : first + 5])]
        for first in range(0, len(rows), 5)
    ]
    return samples.pdf(*([*page, (300, 30, 10, number)] for number, page in enumerate(pages, 1)))


WRITERS = {
    "txt": lambda p, w: "\r\n".join(lines(p, w)),
    "md": lambda p, w: framed(["{}\n\n", "# {}\n\n", "- *{}*\n\n", "> {}\n\n", "```\n{}\n```\n\n"], p, w),
    "html": lambda p, w: framed(BLOCKS, p, w),
    "epub": lambda p, w: samples.epub(
        {"book/z 1.xhtml": "", "book/a.xhtml": "<nav/>" + framed(BLOCKS, p, w)}
    ),
    "docx": lambda p, w: samples.docx(
        framed(
            [
                "<w:p><w:r><w:t>{}</w:t></w:r></w:p>",
                "<w:tc><w:p><w:ins><w:r><w:t>{}</w:t></w:r></w:ins></w:p></w:tc>",
            ],
            p,
            w,
        )
    ),
    "pdf": pdf,
    "json": lambda p, _: json.dumps(p),
    "jsonl": lambda p, _: json.dumps({"turns": [{"text": text} for text in p]}),
    "jsonlines": lambda p, _: json.dumps({"sentences": [text.split() for text in p]}),
    "csv": lambda p, w: "id,text\n" + framed(["1,{}\n", '2,"{}\n"\n'], p, w),
    "tsv": lambda p, w: "id\ttext\n" + framed(['1\t"{}\n', "2\t{}\n", '3\t{}"\n'], p, w),
    "parquet": parquet,
    "wet": lambda p, _: samples.warc_record("conversion", "http://x", "\n".join(p).encode()),
    "warc": lambda p, w: samples.response("http://x", framed(["<p>{}</p>"], p, w).encode()),
    "srt": subtitles,
    "vtt": lambda p, w: "WEBVTT\n\n" + subtitles(p, w),
    "conll": lambda p, _: "#begin document (a)\n" + token_rows("a 0 {} {} -\n", p) + "#end document",
    "conllu": lambda p, _: token_rows("{}\t{}" + "\t_" * 8 + "\n", p),
}


def words(texts):
    return re.findall(r"\w+", " ".join(texts))


@pytest.mark.parametrize("extension", WRITERS)
@samples.quick
@given(prose, st.integers(20, 80))
def test_every_word_comes_out_in_order(read, extension, paragraphs, width):
    documents, problems = read(f"a.{extension}", WRITERS[extension](paragraphs, width))
    assert (words(document.text for document in documents), problems) == (words(paragraphs), [])


@pytest.mark.parametrize("n_columns", [2, 3])
@pytest.mark.parametrize("order", ["by row", "backwards", "by column"])
@samples.quick
@given(st.randoms(use_true_random=True), st.integers(8, 20))
def test_pdf_columns_are_read_one_after_the_other(text_of, n_columns, order, generator, n_rows):
    width = 500 // n_columns
    rows = textwrap.wrap(" ".join(generator.choices(WORDS[:7], k=900)), width // 6 - 4)[: n_rows * n_columns]
    title = (150, 740, 14, "A title across the columns")
    # Every fifth line opens a paragraph, at the same height in each column.
    drawn = [
        (50 + width * (n // n_rows), 700 - 12 * (n % n_rows + n % n_rows // 5), 10, line)
        for n, line in enumerate(rows)
    ]
    drawn = {"by row": sorted(drawn, key=lambda line: -line[1]), "backwards": drawn[::-1]}.get(order, drawn)
    assert words([text_of("a.pdf", samples.pdf([title, *drawn]))]) == words([title[3], *rows])
