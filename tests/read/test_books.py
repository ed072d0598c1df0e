import pytest
from read import samples

BOOK = "CHAPTER I\n\nAnn bought a boat.\n\nShe loved it."
TERMS = "You may copy it under the terms of the licence."
FIELDS = (
    "Title: Boats, and how\n       to sail them\n\nAuthor: Ann Lee\nIllustrator: Bo Ray\n\nLanguage: English"
)
NEW = (
    f"The Project Gutenberg eBook of Boats\n\n{TERMS}\n\n{FIELDS}\n\n"
    f"*** START OF THE PROJECT GUTENBERG EBOOK BOATS ***\n\n{BOOK}\n\n"
    "*** END OF THE PROJECT GUTENBERG EBOOK BOATS ***\n\nNo warranty."
)
OLDER = (
    f"Project Gutenberg's Boats, by Ann Lee\n\n{TERMS}\n\n{FIELDS}\n\n"
    "***START OF THIS PROJECT GUTENBERG EBOOK BOATS, AND\nHOW***\n\n\nProduced by Cy Day and\nhis team\n\n\n"
    f"{BOOK}\n\nEnd of Project Gutenberg's Boats, by Ann Lee\n\n"
    "*** END OF THIS PROJECT GUTENBERG EBOOK BOATS ***\n\nNo warranty."
)
OLDEST = (
    f"**The Project Gutenberg Etext of Boats, and how to sail them, by Ann Lee**\n\n{TERMS}\n\nNo warranty.\n"
    f"*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*\n\n{BOOK}\n\n"
    "End of the Project Gutenberg Etext of Boats\n"
)


def as_html(text):
    return "".join(f"<p>{block.replace(chr(10), '<br/>')}</p>" for block in text.split("\n\n"))


def web_edition():
    book, end, licence = as_html(NEW).partition("<p>*** END")
    return f'<title>The Project Gutenberg eBook of Boats</title>{book}<footer id="pg-footer">{end}{licence}'


def epub(metadata="", href="a.xhtml", stored="a.xhtml", body="<p>Ann left.</p>"):
    package = (
        '<package xmlns="http://www.idpf.org/2007/opf" xmlns:opf="http://www.idpf.org/2007/opf">'
        f'<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">{metadata}</metadata>'
        f'<manifest><item id="a" href="{href}"/></manifest><spine><itemref idref="a"/></spine></package>'
    )
    return samples.epub({"book/content.opf": package, f"book/{stored}": body})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("new.txt", "\ufeff" + NEW.replace("\n", "\r\n")),
        ("older.txt", OLDER),
        ("oldest.txt", OLDEST),
        ("a.html", web_edition()),
        ("a.epub", epub(body=as_html(NEW))),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_a_gutenberg_book(read, name, content):
    (book,), problems = read(name, content)
    assert (book.text, book.title, problems) == (BOOK, "Boats, and how to sail them", [])
    assert book.metadata["author"] == "Ann Lee"
    assert (
        TERMS in book.metadata["gutenberg_licence"] and "No warranty." in book.metadata["gutenberg_licence"]
    )


def test_no_book_is_taken_for_a_licence(text_of):
    assert text_of("two.txt", f"{NEW}\n\n{NEW}").count(BOOK) == 2
    essay = "Project Gutenberg began in 1971.\n\nEnd of Project Gutenberg is not in sight."
    assert text_of("essay.txt", essay) == essay


@pytest.mark.parametrize(
    "metadata",
    [
        '<dc:title>Boats</dc:title><dc:creator opf:role="ill">Bo</dc:creator><dc:creator>Ann</dc:creator>'
        '<dc:date opf:event="modification">2024</dc:date><dc:date opf:event="publication">1899</dc:date>',
        '<dc:title id="s">Sea Tales</dc:title><dc:title id="t">Boats</dc:title><dc:date>1899</dc:date>'
        '<dc:creator id="b">Bo</dc:creator><dc:creator id="a">Ann</dc:creator>'
        '<meta refines="#t" property="title-type">main</meta><meta refines="#b" property="role">trl</meta>'
        '<meta refines="#a" property="role">ill</meta><meta refines="#a" property="role">aut</meta>',
    ],
)
def test_roles_and_dates_of_an_epub(read, metadata):
    (book,), _ = read("a.epub", epub(metadata))
    assert (book.title, book.metadata) == ("Boats", {"author": "Ann", "date": "1899"})


@pytest.mark.parametrize(
    "stored", ["Zoë.xhtml", "Zoe\u0308.xhtml", "ZOË.xhtml", "Zo%C3%AB.xhtml", "Zo__.xhtml"]
)
def test_a_chapter_is_found_however_its_name_is_stored(text_of, stored):
    # An ASCII name gets no UTF-8 flag, so its bytes are changed afterwards.
    book = epub(href="Zo%C3%AB.xhtml", stored=stored).replace(b"Zo__", "Zoë".encode())
    assert text_of("a.epub", book) == "Ann left."
