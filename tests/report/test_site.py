import pytest
from annotated import write_marked

from corefine.errors import CorefineError
from corefine.report.site import write_report


def test_a_report_is_replaced_only_by_force_and_other_files_stay(tmp_path):
    folder = tmp_path / "report"
    write_report(write_marked(tmp_path / "first", "[Ann Lee|p1]"), folder)
    (folder / "data/mine.js").touch()
    second = write_marked(tmp_path / "second", "It rained.", command="it")
    with pytest.raises(CorefineError, match="--force"):
        write_report(second, folder)
    write_report(second, folder, force=True)
    assert sorted(file.name for file in (folder / "data").iterdir()) == [
        "mine.js",
        "summary.js",
        "terms.js",
        "texts-0.js",
        "words-0.js",
    ]


def test_a_folder_of_the_user_is_never_written_to(tmp_path):
    out = write_marked(tmp_path / "out", "Yes.")
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(CorefineError, match="not a corefine report"):
        write_report(out, tmp_path, force=True)
    assert (tmp_path / "index.html").read_text() == "mine"
