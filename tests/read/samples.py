"""Small files of each format, written from scratch."""

import io
import zipfile

from hypothesis import HealthCheck, settings

quick = settings(
    max_examples=20,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def warc_record(kind, url, block, content_type="text/plain", length=None):
    header = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nContent-Type: {content_type}\r\n"
        f"Content-Length: {len(block) if length is None else length}\r\n\r\n"
    )
    return header.encode() + block + b"\r\n\r\n"


def wet_record(number, length=None):
    return warc_record(
        "conversion", f"http://example.org/{number}", b"Page %d\nIt rained." % number, length=length
    )


def response(url, body, status="200 OK", headers="Content-Type: text/html"):
    block = f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body
    return warc_record("response", url, block, "application/http; msgtype=response")


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def epub(extra=None):
    chapter = '<?xml version="1.0"?><html><head><title/></head><body>{}</body></html>'
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container">'
            '<rootfiles><rootfile full-path="book/content.opf"/></rootfiles></container>',
            "book/content.opf": '<package xmlns="http://www.idpf.org/2007/opf">'
            '<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Boats</dc:title>'
            "<dc:creator>Ann Lee</dc:creator><dc:date>1990</dc:date></metadata><manifest>"
            '<item id="a" href="a.xhtml"/><item id="z" href="z%201.xhtml"/></manifest>'
            '<spine><itemref idref="z"/><itemref idref="a"/></spine></package>',
            "book/a.xhtml": chapter.format("<p>She came back.</p>"),
            "book/z 1.xhtml": chapter.format("<h1>One</h1><p>Zoë\nleft.</p>"),
            **(extra or {}),
        }
    )


def docx(body, styles="", strict=False):
    base = "http://purl.oclc.org/ooxml/" if strict else "http://schemas.openxmlformats.org/"
    year = "" if strict else "2006/"
    namespace = f'xmlns:w="{base}wordprocessingml/{year}main"'
    link = (
        f'<Relationships><Relationship Type="{base}officeDocument/{year}relationships/{{}}" Target="{{}}"/>'
    )
    return zipped(
        {
            "_rels/.rels": link.format("officeDocument", "word/document.xml") + "</Relationships>",
            "word/_rels/document.xml.rels": link.format("styles", "styles.xml") + "</Relationships>",
            "word/document.xml": f"<w:document {namespace}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {namespace}>{styles}</w:styles>",
        }
    )


def pdf(*pages):
    """A page is a list of (x, y, font size, text), or None for a picture that fills it."""
    picture = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Courier >>",
    ]
    for page in pages:
        content = "\n".join(f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET" for x, y, size, text in page or [])
        content = picture if page is None else content
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents {len(objects) + 2} 0 R "
            "/Resources << /Font << /F 3 0 R >> >> >>",
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        ]
    objects.append("<< /Title (Boats) /Author (Ann Lee) /CreationDate (D:19900501120000Z) >>")
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<< /Root 1 0 R /Info {len(objects)} 0 R /Size {len(objects) + 1} >>"
    return f"{body}{table}{trailer}\nstartxref\n{len(body)}\n%%EOF".encode()
