"""tools/fetch_data.py, against a local server that holds tiny stand-ins in the public sets' formats."""

import gzip
import io
import json
import runpy
import shutil
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

from corefine.crawl.transfer import Server
from corefine.errors import CorefineError
from corefine.evaluate import datasets
from corefine.evaluate.gold_gap import GAP_COLUMNS
from corefine.evaluate.it_gold import read_gold_its
from corefine.lexicon.gender import read_gender_counts
from corefine.read.reader import read_documents

TOOLS = Path(__file__).parents[2] / "tools"
SENTENCES = (
    "# sent_id = {0}-1\n1\tIt\tit\tPRON\t_\t_\t3\treparandum\t_\t_\n"
    "2\tit\tit\tPRON\t_\t_\t3\texpl\t_\t_\n3\trains\train\tVERB\t_\t_\t0\troot\t_\t_\n"
)
TNE = {
    "text": "A boat sank. The boat was old.",
    "nps": {
        "np0": {"id": "np0", "text": "A boat", "first_char": 0},
        "np1": {"id": "np1", "text": "The boat", "first_char": 13},
    },
    "coref": [{"members": ["np0", "np1"]}],
    "metadata": {"url": "https://example.org/boat"},
}
ASKED = {"question": "Who rows?", "answers": [{"answer_start": 4, "text": "Odette"}]}
ARTICLE = {
    "title": "Row_boat",
    "paragraphs": [{"context": "A boat.", "qas": []}, {"context": "Now Odette rows.", "qas": [ASKED]}],
}
WORDS = "Well . It 's clear that it leaks ."
PROSE = "The ferry is late. " * 30
PIECES = {"a": [(0, 4)], "b": [(10, 14)], "c": [(5, 9), (15, 19)], "d": [(5, 9)], "e": [(15, 19)]}
EDGES = [
    ("x", "b", "Coreferring strings"),
    ("x", "a", "Coreferring strings"),
    ("x", "c", "Coreferring strings"),
]
EDGES += [("y", "c", "Coreferring strings"), ("y", "d", "Coreferring strings")]
EDGES += [("z", "d", "APPOS Head"), ("z", "e", "APPOS Attributes")]
KNOWTATOR = (
    "<knowtator-project><document>{}<graph-space>{}{}</graph-space></document></knowtator-project>".format(
        "".join(
            f'<annotation id="{name}">'
            + "".join(f'<span start="{a}" end="{b}"/>' for a, b in spans)
            + "</annotation>"
            for name, spans in PIECES.items()
        ),
        "".join(f'<vertex annotation="{name}" id="node_{name}"/>' for name in PIECES),
        "".join(f'<triple subject="node_{a}" object="node_{b}" property="{kind}"/>' for a, b, kind in EDGES),
    )
)
FILES = {
    "craft-ids-*.txt": "17\n",
    "txt/17.txt": "Mice grow mice tall",
    "knowtator-2/17.xml": KNOWTATOR,
    "splits.md": "## dev\n* GUM_bio_a\n* GUM_reddit_b\n## test2\n* OTHER\n## test\n* GUM_bio_d\n"
    "## train\n* GUM_whow_e",
    "gap-*.tsv": "\t".join(GAP_COLUMNS) + "\n" + "x\t" * 10 + "http://en.wikipedia.org/wiki/Held_out",
    "*.ids": "1_odette_brat.tsv\n",
    "gender.*.gz": gzip.compress(b"odette\t0 9 0 0\n"),
    "dev.jsonl.gz": gzip.compress(json.dumps(TNE).encode()),
    "test.jsonl.gz": gzip.compress(json.dumps({**TNE, "nps": list(TNE["nps"].values())}).encode()),
    "xquad.en.json": json.dumps({"data": [ARTICLE, {}]}),
    "novel_text.txt": '"Row," said Odette.',
    "character_info.csv": "Main Name,Aliases,Category\nOdette,\"{'Odette', 'Miss O'}\",major\n",
    "quotation_info.csv": 'quoteByteSpans,speaker,addressees,quoteType\n"[[1, 5]]",Odette,[],Explicit\n',
    "qa-it-v1.0.tsv": "Web\tSea\t<20\t4\tHm . is [[it]] far >>>>> [[It]] 's [[it]] ! [[it]] s\t1,3,4,2\n",
    "*_words.xml": "<words>{}</words>".format(
        "".join(f'<word id="word_{number}">{word}</word>' for number, word in enumerate(WORDS.split(), 1))
    ),
    "*_sentence_level.xml": '<markables><markable span="word_3..word_9"/><markable span="word_1..word_2"/>'
    "</markables>",
    "*_coref_level.xml": '<markables xmlns="www.eml.org/NameSpaces/coref">'
    '<markable span="word_7..word_7" mention="pronoun" type="anaphoric"/>'
    '<markable span="word_3" mention="pronoun" type="pleonastic"/></markables>',
    "20??-??.jsonl": json.dumps({"text": "Too short."}) + "\n" + json.dumps({"text": PROSE}),
}
ARCHIVED = {
    "coref/conll/1_odette_brat.conll": "#begin document (odette); part 0\nAnn\t(1)\n#end document\n",
    "quotations/tsv/1_odette_brat.ann": "",
    "data-by-train-split/section-stories/val/the-elf-story.csv": 'section,text\n1,"Once. "\n2,It fled.\n',
    "data-by-train-split/questions/val/the-elf-questions.csv": 'cor_section,question\n2,Then?\n"1, 2",Why?\n',
    "data/jsons/a1.json": json.dumps({"content": "Spaced .", "content_original": PROSE}),
    "transcripts/transcript-1.xml": "<release-date>01/02/2003</release-date>"
    f"<content><![CDATA[<p><b>HOST:</b></p><p>{PROSE}</p>]]></content>",
    "transcripts/transcript-2.xml": "<release-date>01/02/1973</release-date>"
    f"<content><![CDATA[Old. {PROSE}]]></content>",
    "show/show-1.md": f"**Odette:** \\[laughs\\] {PROSE}",
    "docs/written_2/guide.txt": PROSE.replace(" ", "\n  "),
    "dev/ground-truth/0001.json": json.dumps({"ground_truth": {"main_content": PROSE}}),
    "text/AA/wiki_00": f'<doc id="7" url="?" title="Ferry">\n{PROSE}\n</doc>\n'
    f'<doc id="8" url="?" title="Held out">\nNo. {PROSE}\n</doc>',
}


def archive():
    book, packed = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(book, "w") as epub:
        epub.writestr("EPUB/1.html", f"<h1>Ferries</h1><div><p>{PROSE}</p></div>")
    files = {name: text.encode() for name, text in ARCHIVED.items()} | {"output/a.epub": book.getvalue()}
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, content in files.items():
            entry = tarfile.TarInfo(f"repository-commit/{name}")
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def stand_in(path):
    if path.parent.name == "tar.gz":
        return archive()
    if path.suffix == ".conllu":
        return f"# newdoc id = {path.stem}\n{SENTENCES.format(path.stem)}".encode()
    content = next((content for pattern, content in FILES.items() if path.match(pattern)), "Some text")
    return content if isinstance(content, bytes) else content.encode()


@pytest.fixture(scope="module")
def tool():
    asked, missing = [], set()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(404 if Path(self.path).name in missing else 200)
            self.end_headers()
            self.wfile.write(stand_in(Path(self.path)))

        def log_message(self, *_):
            pass

    with pytest.MonkeyPatch.context() as patch, ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        patch.syspath_prepend(TOOLS)
        patch.setattr("os.fsync", lambda _: None)  # Hundreds of them take long on a busy disk.
        names = runpy.run_path(str(TOOLS / "fetch_data.py"))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        mirror = Server(f"http://127.0.0.1:{server.server_port}", retries=0)
        github = names["GitHub"](mirror, mirror)
        yield SimpleNamespace(
            **names,
            asked=asked,
            missing=missing,
            fetch=lambda *arguments, **options: names["fetch_data"](github, *arguments, **options),
        )
        server.shutdown()


@pytest.fixture(scope="module")
def data(tool, tmp_path_factory):
    """Fetched in two goes, since one file is missing in the first."""
    folder = tmp_path_factory.mktemp("data")
    tool.missing.add("gender.ac.gz")
    with pytest.raises(CorefineError, match="failed: 1"):
        tool.fetch(folder, keep_different=True)
    assert not [path for path in tool.asked if "reddit" in path or "OTHER" in path]
    assert {path.split("/")[4] for path in tool.asked if "/parcor-full/" in path} == {"corpus"}
    tool.missing.clear()
    tool.asked.clear()
    tool.fetch(folder)
    assert len(tool.asked) == 6
    return folder


def rows(path):
    return list(map(json.loads, gzip.decompress(path.read_bytes()).splitlines()))


def test_every_file_has_a_checksum_and_the_readers_take_them(tool, data):
    assert {path.relative_to(data).as_posix() for path in data.rglob("*") if path.is_file()} == set(
        tool.PUBLISHED
    )
    assert [document.doc_id for document in datasets.ontogum(data, "test")] == ["GUM_bio_d"]
    assert [document.doc_id for document in datasets.litbank(data, "dev", 3)] == ["odette"]
    assert len(list(read_gender_counts(data / "gender" / "bergsma-lin.tsv.xz"))) == 6
    with tarfile.open(data / "gold/litbank/quotations.tar.gz") as quotations:
        assert quotations.getnames() == ["quotations/tsv/1_odette_brat.ann"]
    assert [row["clusters"] for row in rows(data / "gold/tne/wikinews.jsonl.gz")] == [
        [[[0, 6], [13, 21]]]
    ] * 2
    novel = rows(data / "gold/pdnc/novels.jsonl.gz")[0]
    assert novel["characters"] == [{"name": "Odette", "aliases": ["Miss O", "Odette"], "category": "major"}]
    assert novel["quotations"] == [
        {"spans": [[1, 5]], "speaker": "Odette", "addressees": [], "type": "explicit"}
    ]


def test_craft_keeps_only_chains_of_identity_between_whole_mentions(data):
    [article] = datasets.read_gold([data / "gold/craft/dev.jsonl.gz"])
    assert (article.doc_id, article.text, article.clusters) == (
        "17",
        "Mice grow mice tall",
        [[(0, 4), (10, 14)]],
    )


def test_a_question_points_to_its_answer_or_its_section(data):
    assert [
        (row["title"], asked["question"], row["text"][asked["start"] : asked["end"]])
        for row in rows(data / "gold/questions/dev.jsonl.gz")
        for asked in row["questions"]
    ] == [("Row boat", "Who rows?", "Odette"), ("the elf", "Then?", "It fled.")]


def test_the_labels_of_it(data):
    def labels(name, *splits):
        examples = read_gold_its([data / f"gold/it/{name}.jsonl"], splits)
        return [(it.example_id, it.text, it.start, it.label, it.commercial_ok) for it in examples]

    assert labels("gum", "train") == [("gum:GUM_whow_e-1:2", "It it rains", 3, "other_expletive", False)]
    assert labels("qait") == [
        ("qait:0:3", "is it far", 3, "nonreferential", True),
        ("qait:0:6", "It's it!", 0, "referential", True),
    ]
    assert labels("parcor", "news")[:2] == [
        ("parcor:news/04:2", "It's clear that it leaks.", 0, "nonreferential", True),
        ("parcor:news/04:6", "It's clear that it leaks.", 16, "referential", True),
    ]


def test_the_corpus_is_prose_alone_without_repeats_or_annotated_articles(data):
    texts = {it.doc_id: it.text for path in data.glob("corpus/*") for it in read_documents(path)}
    assert texts.pop("lesswrong_posts/Ferries") == f"Ferries\n\n{PROSE.strip()}"
    names = (
        "allsides_news/a1 au_pm_transcripts/transcript-1 changelog_podcasts/show/show-1.md "
        "congress_press/data/2001/2001-01.jsonl:1 oanc_part/written_2/guide.txt "
        "wcxb_webpages/dev/ground-truth/0001.json wikipedia_recent/7"
    )
    assert texts == dict.fromkeys(names.split(), PROSE.strip())


def test_a_copy_with_another_checksum_is_refused_and_a_converted_file_is_named(tool, data, tmp_path, capsys):
    wrong_copy, converted = "gold/gap/gap-test.tsv", "gold/it/qait.jsonl"
    shutil.copytree(data, tmp_path, ignore=lambda *_: ["gap-test.tsv", "qait.jsonl"], dirs_exist_ok=True)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(CorefineError, match="failed: 1"):
        for name in tool.PUBLISHED.keys() - {wrong_copy, converted}:
            patch.setitem(tool.PUBLISHED, name, tool.checksum(name, data / name))
        tool.fetch(tmp_path)
    assert [
        line.split(":")[0] for line in capsys.readouterr().out.splitlines() if not line.startswith("same")
    ] == [
        f"failed   {tmp_path / wrong_copy}",
        f"differs  {tmp_path / converted}",
        "Files that differ from those behind the published figures",
    ]
    assert not list(tmp_path.glob("gold/gap/*test*"))


def test_the_users_text_stands_in_for_the_corpus_and_is_never_mixed_with_it(tool, data, tmp_path, capsys):
    (tmp_path / "mine.txt").write_text("It is my crawl.")
    shutil.copytree(data, tmp_path / "data", ignore=lambda *_: ["corpus"])
    tool.fetch(tmp_path / "data", [tmp_path / "mine.txt"])
    tool.fetch(tmp_path / "data")
    assert capsys.readouterr().out.count("Your own text stands in") == 2
    assert [it.text for path in tmp_path.glob("data/corpus/*") for it in read_documents(path)] == [
        "It is my crawl."
    ]
    with pytest.raises(CorefineError, match="would be mixed"):
        tool.fetch(data, [tmp_path / "mine.txt"])
