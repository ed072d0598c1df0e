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


def picture(width=600, height=800):
    return f"q {width} 0 0 {height} 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def pdf(*pages, turned=0, rotate=0, xmp=None):
    """A page lists (x, y, font size, text) and drawing commands, or is None for a picture that fills it.

    `turned` draws the pages so that they are upright with that `rotate`.
    """
    matrix = {0: "1 0 0 1 0 0", 90: "0 1 -1 0 800 0", 180: "-1 0 0 -1 600 800", 270: "0 -1 1 0 0 600"}[turned]
    size = "800 600" if turned % 180 else "600 800"
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R /Metadata {4 + 2 * len(pages)} 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Courier >>",
    ]
    for page in pages:
        content = f"{matrix} cm\n" + "\n".join(
            item if isinstance(item, str) else "BT /F {2} Tf {0} {1} Td ({3}) Tj ET".format(*item)
            for item in ([picture()] if page is None else page)
        )
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {size}] /Contents {len(objects) + 2} 0 R "
            f"/Rotate {rotate} /Resources << /Font << /F 3 0 R >> >> >>",
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        ]
    objects.append(f"<< /Length {len(xmp)} >>\nstream\n{xmp}\nendstream" if xmp else "null")
    objects.append(
        "<< >>" if xmp else "<< /Title (Boats) /Author (Ann Lee) /CreationDate (D:19900501120000Z) >>"
    )
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<< /Root 1 0 R /Info {len(objects)} 0 R /Size {len(objects) + 1} >>"
    return f"{body}{table}{trailer}\nstartxref\n{len(body)}\n%%EOF".encode()
