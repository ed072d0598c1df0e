import gzip
import json
import subprocess
import sys

import pytest

from corefine.cli.main import main
from corefine.index.store import open_index

ARPA = "\\data\\\nngram 1=4\nngram 2=1\n\n\\1-grams:\n-2\t<unk>\n-9\t<s>\t-1\n-1\t</s>\n-0.5\tit\t-1\n\n"
ARPA += "\\2-grams:\n-0.25\tit it\n\n\\end\\\n"


@pytest.fixture
def corefine(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name, texts in {
        "a": ["It is a blue\twhale.", "It rains."],
        "b": ["It rains. It is a blue boat."],
    }.items():
        rows = [{"text": text, "url": f"https://example.org/{name}"} for text in texts]
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["corefine", "index", *arguments])
        with pytest.raises(SystemExit) as stopped:
            main()
        captured = capsys.readouterr()
        assert stopped.value.code == status, captured.err
        return captured

    return run


def test_all_three_parts_count_a_shared_sentence_once(corefine, tmp_path):
    corefine("build", "a.jsonl", "-o", "a", "--lucene", "--lm")
    assert "duplicate: 1 sentence" in corefine("merge", "a", "b.jsonl", "-o", "merged").err
    for backend in ("ngram", "lucene"):
        counted = corefine("count", "it rains", "It is a blue", "--index", "merged", "--backend", backend)
        assert counted.out == "1\tit rains\n2\tIt is a blue\n"
    assert corefine("search", "blue whale|boat", "--index", "merged").out == (
        "https://example.org/a\tIt is a blue whale.\nhttps://example.org/b\tIt is a blue boat.\n"
    )
    assert "match their checksums" in corefine("verify", "merged").out
    (tmp_path / "once.txt").write_text("It is a blue whale. It rains. It is a blue boat.")
    corefine("build", "once.txt", "-o", "once", "--lm")
    corefine("prune", "merged", "-o", "small", "--keep-lm")
    scores = {
        open_index(tmp_path / name).language_model.score("it rains") for name in ("merged", "once", "small")
    }
    assert len(scores) == 1
    corefine("build", "a.jsonl", "-o", "merged", "--force")
    assert not (tmp_path / "merged" / "lucene").exists()


def test_a_users_model_is_kept_through_a_merge(corefine, tmp_path):
    (tmp_path / "own.arpa").write_text(ARPA)
    corefine("build", "a.jsonl", "-o", "a", "--lm-file", "own.arpa")
    corefine("merge", "a", "b.jsonl", "-o", "a", "--force")
    assert open_index(tmp_path / "a").language_model.score("it it") == -0.75


def test_a_corrupt_file_is_named_and_the_rest_kept(corefine, tmp_path):
    (tmp_path / "cut.jsonl.gz").write_bytes(gzip.compress(b'{"text": "It is lost."}\n' * 9)[:20])
    summary = corefine("build", "a.jsonl", "cut.jsonl.gz", "-o", "a").err
    assert "cut.jsonl.gz" in summary
    assert "2 distinct sentences" in summary
    info = corefine("info", "a").out
    assert "a.jsonl: " in info
    assert "cut.jsonl.gz" in info.partition("Skipped:")[2]


def test_one_bad_pattern_does_not_hide_the_others(corefine):
    corefine("build", "a.jsonl", "-o", "a")
    counted = corefine("count", "blue whale", "it rains", "--index", "a", status=1)
    assert counted.out == "1\tit rains\n"
    assert "cannot count 'blue whale'" in counted.err


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("build nowhere -o new", "no file or folder"),
        ("build a.jsonl -o b.jsonl", "is a file"),
        ("build a.jsonl -o new --lm-file nowhere", "no language model"),
        ("build b.jsonl -o new --exclude a a.jsonl", "follows --exclude"),
        ("search whale --index a", "no Lucene part"),
        ("merge a b.jsonl -o new --lucene", "did not keep the text"),
        ("merge a.jsonl -o new", "is no index"),
        ("prune a -o a --force", "in place"),
        ("prune a -o new --short 9", "do not fit"),
        ("info nowhere", "no index at"),
    ],
)
def test_a_mistake_is_explained_and_leaves_nothing(corefine, tmp_path, command, cause):
    if "a" in command.split():
        corefine("build", "a.jsonl", "-o", "a")
    assert cause in corefine(*command.split(), status=1).err.splitlines()[-1]
    assert not (tmp_path / "new").exists()


def test_count_loads_no_heavy_library():
    script = "import atexit, sys; atexit.register(lambda: print(*sys.modules))\n"
    script += "from corefine.cli.main import main; main()"
    command = [sys.executable, "-c", script, "index", "count", "it is|was|'s a|an shame that"]
    count, modules = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    assert int(count.split("\t")[0]) > 0
    assert not {"spacy", "numba", "pyarrow"} & set(modules.split())
