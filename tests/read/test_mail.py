import gzip
from email.message import EmailMessage

import pytest

from corefine.read.items import Document, Unreadable
from corefine.read.reader import read_documents

HEAD = "From: Zoë Lee <zoe@example.org>\nTo: tom@example.org\nSubject: Café\n\n"
ENVELOPE = b"From zoe@example.org Mon Mar  4 10:00:00 2024\n"


def message(body="I sold Zoë’s boat.", **options):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = "Zoë Lee <zoe@example.org>", "tom@example.org", "Café"
    mail["Date"] = "Mon, 04 Mar 2024 10:00:00 +0100"
    mail.set_content(body, **options)
    return mail


@pytest.fixture
def saved(tmp_path):
    def read(name, data):
        (tmp_path / name).write_bytes(data)
        return list(read_documents(tmp_path / name))

    return read


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.eml", bytes(message(cte="base64"))),
        ("A.EML", bytes(message(cte="quoted-printable", charset="cp1252")).replace(b"\n", b"\r\n")),
        ("a.eml", b"\xef\xbb\xbf" + bytes(message(cte="base64", charset="mac-roman"))),
        ("a.eml", bytes(message(cte="8bit")).replace(b'charset="utf-8"', b"charset=us-ascii")),
        ("a.eml", bytes(message(cte="8bit")).replace(b'charset="utf-8"', b"charset=no-such")),
        ("a.eml", (HEAD + "I sold Zoë’s boat.").encode("cp1252")),
        ("a.eml.gz", gzip.compress(bytes(message()))),
        ("saved", (HEAD + "I sold Zoë’s boat.").encode()),
        ("1709542800.M1P2.host", bytes(message())),
        ("a.eml", bytes(message("<style>p {}</style><p>I sold Zo&euml;’s <b>boat</b>.", subtype="html"))),
        ("a.eml", bytes(message("I sold Zo \në’s boat.", params={"format": "flowed", "delsp": "yes"}))),
    ],
)
def test_a_message_as_programs_save_it(saved, name, data):
    [document] = saved(name, data)
    assert (document.text, document.title) == (HEAD + "I sold Zoë’s boat.", "Café")
    assert [document.text[a:b] for a, b in document.speaker_labels] == [document.metadata["from"]]


def test_pasted_headers_stay_text(saved):
    [document] = saved("a.txt", (HEAD + "I left.").encode())
    assert (document.text, document.speaker_labels) == (HEAD + "I left.", ())


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_mailbox_has_a_document_for_each_message(saved, line_end):
    bodies = ["One.\n>From here on.", "Two.\n\nFrom there on."]
    data = b"\n".join(ENVELOPE + bytes(message(body)) for body in bodies).replace(b"\n", line_end)
    first, second = saved("Inbox", data)
    assert (first.doc_id, first.text) == ("Inbox:1", HEAD + "One.\nFrom here on.")
    assert (second.doc_id, second.text.split()) == ("Inbox:2", (HEAD + bodies[1]).split())
    assert first.metadata["date"] == "2024-03-04T10:00:00+01:00"


def test_quoted_html_gets_marks(saved):
    mail = message("See HTML.")
    html = "I do agree with you.<blockquote>I left.<blockquote>Go home now.</blockquote></blockquote>Bye."
    mail.add_alternative(html, subtype="html")
    [document] = saved("a.eml", bytes(mail))
    assert document.text == HEAD + "I do agree with you.\n\n> I left.\n\n>> Go home now.\n\nBye."


def test_attachments_are_documents_or_errors(saved):
    inner, mail = message("Inner."), message("Outer.")
    inner.add_attachment("Café notes.", filename="../notes.txt", charset="cp850")
    mail.add_attachment(inner)
    mail.add_attachment(b"\x89PNG", "image", "png", filename="boat.png")
    for words in ("First.", "Second."):
        mail.add_attachment(words, filename="a.txt")
    items = saved("a.eml", bytes(mail))
    documents = {item.doc_id: item for item in items if isinstance(item, Document)}
    assert {name: document.text.removeprefix(HEAD).strip() for name, document in documents.items()} == {
        "a.eml": "Outer.",
        "a.eml/attachment-1.eml": "Inner.",
        "a.eml/attachment-1.eml/../notes.txt": "Café notes.",
        "a.eml/a.txt": "First.",
        "a.eml/4-a.txt": "Second.",
    }
    assert documents["a.eml/a.txt"].metadata == {"attached_to": "a.eml"}
    assert [item.record for item in items if isinstance(item, Unreadable)] == ["a.eml/boat.png"]
    assert len({item.source for item in items}) == 1
