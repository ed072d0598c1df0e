import io
import json
import re
import tarfile

import pytest

from corefine.errors import CorefineError
from corefine.evaluate.scoring import ChainOptions, score_files
from corefine.results import Mention, Quotation, Resolution


def answering(entities, speakers, addressees=((None, None),) * 4):
    """A resolver that gives each name, and each quotation, the next of these entities."""

    def resolve(texts):
        for text in texts:
            names = zip(re.finditer(r"(Mrs\s)?[A-Z][a-z]{2,}", text), entities, strict=True)
            quotes = zip(re.finditer(r'"[^"]+"', text), speakers, strict=True)
            mentions = tuple(
                Mention(
                    number, entity, *name.span(), name[0], name[0].split()[-1], *[""] * 4, None, None, None
                )
                for number, (name, entity) in enumerate(names)
            )
            quotations = tuple(
                Quotation(*quote.span(), speaker, addressee, 1.0, chance)
                for (quote, speaker), (addressee, chance) in zip(quotes, addressees, strict=False)
            )
            yield Resolution(text, text, mentions, (), (), quotations)

    return {"model": resolve}


NOVEL = {
    "id": "Tale",
    "text": '"Go," said Ann. "No," said Lee. "Do." Annie met Mrs\nLee and Lee. "Oh," said Cook.',
    "characters": [
        {"name": "Ann", "aliases": ["Ann", "Annie"], "category": "major"},
        {"name": "Mr Lee", "aliases": ["Lee"], "category": "intermediate"},
        {"name": "Mrs Lee", "aliases": ["Mrs Lee"], "category": "minor"},
        {"name": "The Cook", "aliases": ["The Cook"], "category": "minor"},
    ],
    "quotations": [
        {"spans": [[start, start + 3]], "speaker": speaker, "addressees": ["Lee", "The Cook"]}
        for start, speaker in [(1, "Ann"), (17, "Mr Lee"), (33, "Annie"), (66, "The Cook")]
    ],
}


@pytest.mark.parametrize(
    ("entities", "speakers", "expected"),
    [
        ([0, 1, 0, 2, 1, 3], [0, 1, 0, None], [100, 100, 100]),
        ([0, 1, 4, 2, 1, 3], [0, 1, None, 3], [100, 75, 200 / 3]),
        ([0, 0, 0, 2, 1, 3], [0, 0, 1, 3], [200 / 3, 75, 100 / 3]),
    ],
)
def test_novels(tmp_path, entities, speakers, expected):
    path = tmp_path / "novels.jsonl"
    path.write_text(json.dumps(NOVEL))
    card = score_files([path], answering(entities, speakers), ChainOptions())
    assert list(card.figures["model"].values())[:3] == pytest.approx(expected)


def test_only_sure_addressees_are_judged(tmp_path):
    path = tmp_path / "novels.jsonl"
    path.write_text(json.dumps(NOVEL))
    resolve = answering([0, 1, 0, 2, 1, 3], [0, 1, 0, 3], [(1, 0.9), (2, 0.6), (3, 0.5), (1, 0.9)])
    figures = score_files([path], resolve, ChainOptions()).figures["model"]
    assert figures["Sure addressees, right character"] == pytest.approx(50)
    assert figures["Sure addressees, share of quotations"] == pytest.approx(200 / 3)


def test_a_novel_without_its_characters_is_refused(tmp_path):
    path = tmp_path / "novels.jsonl"
    path.write_text(json.dumps({"id": "Tale", "text": "", "quotations": []}))
    with pytest.raises(CorefineError, match="line 1: the field 'characters' is missing"):
        score_files([path], {}, ChainOptions())


def write_archive(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))


def test_litbank_speakers(tmp_path):
    body = "\n".join(f'" -\n{word} -\n" -\n' for word in ("go", "no", "do"))
    conll = f"#begin document (tale); part 0\n{body}#end document\n"
    write_archive(
        tmp_path / "litbank.tar.gz",
        {"tenfold_splits/0/test.ids": "tale.tsv", "coref/conll/tale.conll": conll},
    )
    rows = (
        f"QUOTE\tQ{n}\t{n}\t0\t{n}\t2\t_\nATTRIB\tQ{n}\t{who}\n"
        for n, who in enumerate(["A-0", "B-1", "A-0"])
    )
    write_archive(tmp_path / "quotations.tar.gz", {"quotations/tsv/tale.ann": "".join(rows)})
    card = score_files([tmp_path / "quotations.tar.gz"], answering([], [5, None, None]), ChainOptions())
    assert list(card.figures["model"].values()) == pytest.approx([80, 100, 200 / 3])
