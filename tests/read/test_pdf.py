from concurrent.futures import ThreadPoolExecutor

import pytest
from read import samples

from corefine.read.reader import read_documents


def test_pdf_sentences_cross_lines_and_pages(text_of):
    first = [
        (50, 770, 10, "Annual report"),
        (50, 700, 16, "The flood"),
        (50, 680, 10, "The water rose and the direc-"),
        (50, 668, 10, "tor rang the mayor and then"),
        (300, 30, 10, "1"),
    ]
    second = [
        (50, 770, 10, "Annual report"),
        (50, 700, 10, "Tom, who rang the old Anglo-"),
        (50, 688, 10, "Saxon Society for more help."),
        (50, 664, 10, "They came at once."),
        (300, 30, 10, "2"),
    ]
    assert text_of("a.pdf", samples.pdf(first, second)).split("\n\n") == [
        "The flood",
        "The water rose and the director rang the mayor and then\n"
        "Tom, who rang the old Anglo-Saxon Society for more help.",
        "They came at once.",
    ]


def test_scanned_pages_are_named(read, refusal):
    assert "OCR" in refusal("scan.pdf", samples.pdf(None, None))
    (document,), (problem,) = read("mixed.pdf", samples.pdf(None, [(50, 700, 10, "It rained.")], [], None))
    assert (document.text, problem.record) == ("It rained.", "pages 1, 4")


def column(lines, x=50, y=700, size=10):
    return [(x, y - 12 * row, size, line) for row, line in enumerate(lines)]


def test_only_running_heads_go_and_they_leave_a_trace(read):
    pages = [
        [
            (50, 780, 10, f"Lee et al. | {number}"),
            (50, 750, 10, f"Invoice {1000 + number}"),
            *column(["Tom bought a boat.", "It is red."]),
            (50, 500, 10, "Total due"),
        ]
        for number in (1, 2, 3)
    ]
    (document,), _ = read("a.pdf", samples.pdf(*pages))
    expected = [f"Invoice {number} Tom bought a boat. It is red. Total due" for number in (1001, 1002, 1003)]
    assert " ".join(document.text.split()) == " ".join(expected)
    assert document.metadata["running_heads"] == "Lee et al. | 1"


@pytest.mark.parametrize(
    "word", ["well|-known", "self|-employed", "long|-term", "experi|ments", "col|our", "car|pet", "Kowal|ski"]
)
def test_only_a_compound_keeps_its_hyphen(text_of, word):
    first, second = word.replace("-", "").split("|")
    page = column([f"We saw the {first}-", f"{second} there today."])
    assert text_of("a.pdf", samples.pdf(page)) == f"We saw the {word.replace('|', '')} there today."


def test_a_raised_mark_is_set_apart(text_of):
    page = [(50, 700, 10, "Ann met Curie"), (128, 704, 6, "12"), (142, 700, 10, "in 9 m"), (178, 704, 6, "2")]
    assert text_of("a.pdf", samples.pdf(page)) == "Ann met Curie[12] in 9 m2"


def test_a_table_is_read_by_rows(text_of):
    page = column(["Ann Lee", "Bob Ray", "Eve Diaz"]), column(["chair", "clerk", "guest"], x=300)
    drawn = [cell for row in zip(*page, strict=True) for cell in row]
    assert text_of("a.pdf", samples.pdf(drawn)).split()[:6] == ["Ann", "Lee", "chair", "Bob", "Ray", "clerk"]


def test_a_footnote_waits_for_the_end_of_the_sentence(text_of):
    first = [
        *column(["The water rose all night and", "the mayor rang the man from"]),
        (50, 200, 8, "A note."),
    ]
    text = text_of("a.pdf", samples.pdf(first, column(["the council, who came at once."])))
    assert text.endswith("the man from\nthe council, who came at once.\n\nA note.")


PROSE = ["Helen joined the museum and became its", "Director. In 2004 she moved it all to the", "North Wing."]


@pytest.mark.parametrize(("turned", "rotate"), [(90, 90), (180, 180), (270, 270), (0, 90), (270, 0)])
def test_a_turned_page_reads_as_an_upright_one(text_of, turned, rotate):
    page = [*column(PROSE), (50, 600, 10, "She met Curie"), (128, 604, 6, "12"), (300, 30, 10, "1")]
    expected = "\n".join(PROSE) + "\n\nShe met Curie[12]"
    assert text_of("a.pdf", samples.pdf(page, turned=turned, rotate=rotate)) == expected


STAMP = [
    "This copy was downloaded from the county library on Monday",
    "All use is subject to its terms of use",
]


@pytest.mark.parametrize(
    "scan",
    [
        [samples.picture(300, 300)],
        [samples.picture(), *column(STAMP, y=30)],
        [samples.picture(), *column(STAMP, y=400)],
        [samples.picture(400, 400), (300, 30, 10, "7")],
        [f"{x} 400 1 5 re f" for x in range(0, 600, 2)],
    ],
)
def test_small_stamped_and_outlined_scans_are_named(read, refusal, scan):
    (document,), (problem,) = read("a.pdf", samples.pdf(column(PROSE), scan, scan))
    assert (document.text, problem.record) == ("\n".join(PROSE), "pages 2, 3")
    assert all(item[3] in document.metadata["running_heads"] for item in scan if isinstance(item, tuple))
    assert "OCR" in refusal("b.pdf", samples.pdf(scan, scan))


def test_words_on_a_picture_are_never_lost(read):
    (document,), (problem,) = read(
        "a.pdf", samples.pdf([samples.picture(), (50, 400, 20, "Boats")], [samples.picture(), *column(PROSE)])
    )
    assert (document.text, problem.record) == ("Boats\n\n" + "\n".join(PROSE), "page 1")


def test_fields_in_xmp(read, text_of):
    xmp = (
        '<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:x="http://ns.adobe.com/xap/1.0/" '
        'xmlns:dc="http://purl.org/dc/elements/1.1/"><r:Description x:CreateDate="1990-05-01T12:00:00Z">'
        '<dc:title><r:Alt><r:li xml:lang="de">Boote</r:li><r:li xml:lang="x-default">Boats</r:li></r:Alt>'
        "</dc:title><dc:creator><r:Seq><r:li>Ann</r:li><r:li>Bo</r:li></r:Seq></dc:creator>"
        "</r:Description></r:RDF>"
    )
    (document,), _ = read("a.pdf", samples.pdf(column(PROSE), xmp=xmp))
    assert (document.title, document.metadata) == ("Boats", {"author": "Ann; Bo", "date": "1990-05-01"})
    assert text_of("b.pdf", samples.pdf(column(PROSE), xmp=xmp[:-9])) == document.text


def test_pdfs_on_several_threads(tmp_path):
    good, bad = tmp_path / "a.pdf", tmp_path / "b.pdf"
    good.write_bytes(samples.pdf(column(PROSE), None, column(PROSE, y=500)))
    bad.write_bytes(b"%PDF-1.4 and no more")

    def first(path):
        return next(read_documents(path))

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(first, [good, bad] * 100)) == [first(good), first(bad)] * 100
