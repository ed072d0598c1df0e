from datetime import datetime

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from read import samples

TEXT = "“Zoë’s café,” she said.\nIt cost £5.\n\nShe paid.\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be"), ("", "cp1252")],
)
def test_text_as_people_save_it(text_of, mark, encoding, line_end):
    assert text_of("NOTE.TXT", (mark + TEXT).replace("\n", line_end).encode(encoding)) == TEXT


def test_html_blocks_are_parted_and_wrapped_lines_are_not(text_of):
    html = """<title>Tab</title><nav>Home</nav><script>go()</script><h1>Ann</h1><div>She met
        <b>Bo</b>b and<br>Eve.<br> <br>They left.</div><ul><li>one<li>two</ul>
        <table><tr><td>x<td>y</table><pre>He saw\nTom.\n\n&lt;b&gt;</pre>"""
    blocks = ["Ann", "She met Bob and\nEve.", "They left.", "one", "two", "x", "y", "He saw\nTom.", "<b>"]
    assert text_of("page.html", html).split("\n\n") == blocks


def test_a_long_poem_keeps_its_lines(text_of):
    assert text_of("poem.html", "It rained<BR/>\n" * 20_000) == "\n".join(["It rained"] * 20_000)


def test_markdown_loses_its_markup(text_of):
    markdown = "---\ntitle: x\n---\n# Ann\nShe *met*\n[Bob](http://example.org).\n- one\n- two\n"
    assert text_of("a.md", markdown) == "Ann\n\nShe met Bob.\n\none\n\ntwo"


def test_epub_follows_its_spine(text_of):
    assert text_of("a.epub", samples.epub()) == "One\n\nZoë left.\n\nShe came back."


def test_a_locked_epub_is_named(refusal):
    lock = '<e xmlns="http://www.w3.org/2001/04/xmlenc#"><CipherReference URI="book/a.xhtml"/></e>'
    assert "DRM" in refusal("a.epub", samples.epub({"META-INF/encryption.xml": lock}))


def test_docx_keeps_tables_in_place_and_accepts_tracked_changes(text_of, tmp_path):
    document = docx.Document()
    document.add_heading("Minutes")
    document.add_table(1, 1).cell(0, 0).text = "Ann"
    paragraph = document.add_paragraph("She ")._p
    paragraph.append(parse_xml(f"<w:moveFrom {nsdecls('w')}><w:r><w:t>refused</w:t></w:r></w:moveFrom>"))
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>agreed.</w:t></w:r></w:ins>"))
    note = f"<w:footnotes {nsdecls('w')}><w:footnote><w:p><w:r><w:t>A note.</w:t></w:r></w:p></w:footnote>"
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, f"{note}</w:footnotes>".encode())
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(tmp_path / "a.docx")
    assert text_of("a.docx") == "Minutes\n\nAnn\n\nShe agreed.\n\nA note."


def test_html_keeps_figures_and_sets_note_marks_apart(text_of):
    html = """<p>Curie<sup><a href=#n>1</a></sup> had 9 m<sup>2</sup> and 10<sup>6</sup> on May 1<sup>st</sup>
        <figure><img><figcaption>Ann</figcaption><table><tr><td>Bob</table></figure><p hidden>No<p>Eve"""
    assert text_of("a.html", html) == "Curie[1] had 9 m2 and 10^6 on May 1st\n\nAnn\n\nBob\n\nEve"


@pytest.mark.parametrize("saved_as", ["iso-8859-2", "utf-8", "utf-16"])
def test_html_in_its_declared_encoding_or_saved_again(text_of, saved_as):
    assert text_of("a.html", '<meta charset="iso-8859-2">Paweł'.encode(saved_as)) == "Paweł"


def test_xhtml_may_close_any_element_and_mark_printed_pages(text_of):
    chapter = """<p>She <span epub:type="pagebreak">7</span>left.<a epub:type="noteref">2</a></p>
        <nav/><div style="display:none"/><script src="a/b.js"/><p><![CDATA[a <b>]]></p>"""
    assert text_of("a.epub", samples.epub({"book/a.xhtml": chapter})).endswith("She left.[2]\n\na <b>")


@pytest.mark.parametrize("tag", ["<script>", "<nav>", "<select>", "<textarea>", "<title>", "<name>", "<!--"])
@pytest.mark.parametrize("before", ["", "Ann put "])
def test_markdown_may_name_a_tag(text_of, tag, before):
    assert text_of("a.md", f"{before}{tag} here.\n\nTom *left*.") == f"{before}{tag} here.\n\nTom left."


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("<script>go()</script>\n\n<div>Ann <b>left</b>.</div>", "Ann left."),
        ("Ann left.[^1]\n\n[^1]: Sadly", "Ann left.[1]\n\n[1]: Sadly"),
        ("[Ann]: Hello\n\n[Bob][b]\n\n[b]: http://example.org", "[Ann]: Hello\n\nBob"),
        ("**Ann:** I left.\n**Bob:** Why?", "Ann: I left.\n\nBob: Why?"),
        ("Ann left.\nTom ran after her.\nBob stayed.", "Ann left. Tom ran after her. Bob stayed."),
        ("---\nAnn: Hi\nAnn: Bye\n\n---\nEnd", "Ann: Hi\n\nAnn: Bye\n\nEnd"),
    ],
)
def test_markdown_loses_no_words(text_of, markdown, text):
    assert text_of("a.md", markdown) == text


@pytest.mark.parametrize("strict", [False, True])
def test_docx_as_word_shows_it(text_of, strict):
    def run(content, properties=""):
        return f"<w:r><w:rPr>{properties}</w:rPr>{content}</w:r>"

    styles = """<w:style w:styleId="A"><w:rPr><w:vanish/></w:rPr></w:style>
        <w:style w:styleId="B"><w:basedOn w:val="A"/></w:style>"""
    body = [
        "<w:p><w:pPr><w:tabs><w:tab/></w:tabs><w:rPr><w:del/></w:rPr></w:pPr>",
        run("<w:t>Ann </w:t>", '<w:vanish w:val="0"/>'),
        run("<w:t>never </w:t>", "<w:vanish/>"),
        run("<w:t>not </w:t>", '<w:rStyle w:val="B"/>'),
        "</w:p><w:p>",
        run('<w:t>left</w:t><w:br w:type="column"/><w:t>home.</w:t>'),
        run("<w:t>1</w:t>", '<w:vertAlign w:val="superscript"/>'),
        run(f"<w:pict><w:txbxContent><w:p>{run('<w:t>Box</w:t>')}</w:p></w:txbxContent></w:pict>"),
        "</w:p>",
    ]
    assert text_of("a.docx", samples.docx("".join(body), styles, strict)) == "Ann left\nhome.[1]\n\nBox"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "---\ntitle: Boats\nauthor: [Ann Lee]\ndate: 1990\n---\nYes"),
        ("a.md", '+++\ntitle = "Boats"\nauthor = "Ann Lee"\ndate = 1990-05-01\n+++\nYes'),
        (
            "a.html",
            "<title>Boats</title><meta name=Author content='Ann Lee'><meta name=date content=1990>Yes",
        ),
        ("a.epub", samples.epub()),
        ("a.pdf", samples.pdf([(50, 700, 10, "Yes")])),
        ("a.docx", None),
    ],
    ids=["yaml", "toml", "html", "epub", "pdf", "docx"],
)
def test_title_author_and_date(read, tmp_path, name, content):
    written = docx.Document()
    written.add_paragraph("Yes")
    written.core_properties.title, written.core_properties.author = "Boats", "Ann Lee"
    written.core_properties.created = datetime(1990, 5, 1)
    written.save(tmp_path / "a.docx")
    (document,), _ = read(name, content)
    assert (document.title, document.metadata["author"], document.metadata["date"][:4]) == (
        "Boats",
        "Ann Lee",
        "1990",
    )
