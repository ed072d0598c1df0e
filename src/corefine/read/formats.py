"""Which reader takes which file. Readers are imported when needed, since some are slow to load."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePath

from corefine.read.gutenberg import split_book
from corefine.read.items import Document, ReadError, Unreadable
from corefine.read.streams import OpenFile, decode, read_text


@dataclass(frozen=True)
class Format:
    name: str
    module: str
    function: str
    """Takes an OpenFile, and returns its one document or an iterator of many."""
    streams: bool = True
    """False if it needs the file itself, and so cannot be read through gzip or Zstandard."""

    def read(self, file: OpenFile) -> Iterator[Document | Unreadable]:
        found = self._reader()(file)
        if not isinstance(found, Document):
            yield from found
        elif found.text.strip() or self in (TEXT, MARKDOWN):
            # Only these can be plainly empty. In another format the text may be out of reach, as in a scan.
            yield found

    def _reader(self) -> Callable[[OpenFile], Document | Iterator[Document | Unreadable]]:
        try:
            return getattr(import_module(f"corefine.read.{self.module}"), self.function)
        except Exception as error:
            if not isinstance(error, ModuleNotFoundError) or error.name not in _OPTIONAL:
                raise ImportError(f"the reader of {self.name} cannot be loaded: {error}") from error
            raise ReadError(
                f"{self.name} needs {error.name}; install corefine's `documents` extra"
            ) from error


TEXT = Format("text", "formats", "read_plain_text")
MARKDOWN = Format("Markdown", "markdown", "read_markdown")
HTML = Format("HTML", "html", "read_html")
JSON = Format("JSON", "jsonl", "read_json")
CSV = Format("CSV", "delimited", "read_delimited")
WARC = Format("WARC", "warc", "read_warc")
SUBTITLES = Format("subtitles", "subtitles", "read_subtitles")
MAIL = Format("mail", "mail", "read_mail")
CONLL = Format("CoNLL", "annotated", "read_annotated")
PARQUET = Format("Parquet", "parquet", "read_parquet", streams=False)
PDF = Format("PDF", "pdf", "read_pdf", streams=False)
EPUB = Format("EPUB", "epub", "read_epub", streams=False)
DOCX = Format("DOCX", "word", "read_word", streams=False)

_BY_SUFFIX = {
    **dict.fromkeys([".txt", ".text"], TEXT),
    **dict.fromkeys([".md", ".markdown"], MARKDOWN),
    **dict.fromkeys([".html", ".htm", ".xhtml"], HTML),
    **dict.fromkeys([".jsonl", ".jsonlines", ".ndjson", ".json"], JSON),
    **dict.fromkeys([".vtt", ".srt"], SUBTITLES),
    **dict.fromkeys([".eml", ".mbox", ".mbx"], MAIL),
    **dict.fromkeys([".conll", ".conllu"], CONLL),
    **dict.fromkeys([".csv", ".tsv"], CSV),
    **dict.fromkeys([".warc", ".wet"], WARC),
    **dict.fromkeys([".parquet", ".pq"], PARQUET),
    ".pdf": PDF,
    ".epub": EPUB,
    ".docx": DOCX,
}
_OPTIONAL = ("pypdf", "pypdfium2", "spellchecker")
_PACKED_SUFFIX = re.compile(r"\.(gz|gzip|zst|zstd)$")
_FILE_TYPE = re.compile(r"\.(?=\d*[a-z])[a-z\d]{1,8}")
_SIGNATURES = [
    (re.compile(rb"WARC/\d\.\d+\r?\n"), WARC),
    (re.compile(rb"%PDF-\d"), PDF),
    (re.compile(rb"PAR1\x15"), PARQUET),
    (re.compile(rb"PK\x03\x04.{26}mimetype.*application/epub", re.DOTALL), EPUB),
    (re.compile(rb"PK\x03\x04.*(word/|\[Content_Types\])", re.DOTALL), DOCX),
]
_FIELDS = r"\s*(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?"
# Fields that only programs write. People paste the others, and a text that opens with them stays as it is.
_RAW_MAIL = re.compile(
    rf"From \S+ .*\d:\d\d.*\n[\w-]+:|{_FIELDS}(?i:received|return-path|delivered-to|message-id|mime-version):"
    rf"|(?={_FIELDS}(?i:from):){_FIELDS}(?i:content-type):"
)
_PLAIN_MAIL = re.compile(rf"{_FIELDS}(?i:from):.*@.*\n")
_OPENINGS = [
    (_PLAIN_MAIL, MAIL),
    (re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:'), JSON),
    (re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.IGNORECASE), HTML),
    (re.compile(r"WEBVTT\s|\s*\d+\s+[\d:,]+ --> "), SUBTITLES),
    (re.compile(r"\s*# ?(begin document|newdoc|global\.\w+ =|sent_id =)"), CONLL),
]


def read_plain_text(file: OpenFile) -> Document:
    return file.document(*split_book(read_text(file.stream)))


def find_format(name: str, head: bytes, text_column: str) -> Format:
    """By the extension. The first bytes decide when there is none, or when it says text and they do not."""
    suffix = PurePath(_PACKED_SUFFIX.sub("", name.lower())).suffix
    # OntoNotes has extensions such as .v4_gold_conll.
    named = CONLL if suffix.endswith("_conll") else _BY_SUFFIX.get(suffix)
    if named is not None and named is not TEXT:
        return named
    if suffix == ".paths":
        raise ReadError(
            "a list of a crawl's files, not the files themselves; fetch them with `corefine crawl`"
        )
    opening = decode(head)
    # The files of a Maildir end in the name of a host.
    if _RAW_MAIL.match(opening):
        return MAIL
    if named is None and _FILE_TYPE.fullmatch(suffix):
        raise ReadError(
            f"unsupported file type {suffix}; "
            "convert it to text, Markdown, HTML, PDF, EPUB, DOCX, EML, JSONL, CSV, Parquet, WebVTT or CoNLL-U"
        )
    for signature, signed in _SIGNATURES:
        if signature.match(head):
            return signed
    openings = (found for pattern, found in _OPENINGS if pattern.match(opening))
    return named or next(openings, CSV if _is_header(opening.partition("\n")[0], text_column) else TEXT)


def _is_header(line: str, text_column: str) -> bool:
    """Prose has a space after its commas."""
    names = [cell.strip('"\r').casefold() for cell in re.split(r"[,;\t|](?! )", line)]
    return len(names) > 1 and text_column.casefold() in names
