from itertools import count
from pathlib import Path

import pytest

from corefine.errors import CorefineError
from corefine.storage.files import published
from corefine.storage.staging import Staging

OLD = {"list": "page a/old", "page": "old", "a/old": "old"}
NEW = {"list": "page b/new", "page": "new", "b/new": "new"}
MINE = {"notes": "mine"}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def staging_of(folder):
    def listed(output):
        return [output / name for name in (output / "list").read_text().split()]

    return Staging(folder, ".work", "list", listed, last="page")


def test_a_failure_before_the_commit_changes_nothing(tmp_path):
    fill(tmp_path / "old", OLD)
    for name in ("old", "new"):
        with pytest.raises(KeyboardInterrupt), staging_of(tmp_path / name).open() as staged:
            fill(staged, NEW)
            raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [tmp_path / "old"]
    assert contents(tmp_path / "old") == OLD


def test_a_commit_that_is_stopped_at_any_point_is_completed(tmp_path):
    for step in range(6):
        staging, changes = staging_of(tmp_path / str(step)), count()
        fill(staging.output, OLD | MINE)

        def stopping(real, step=step, changes=changes):
            def change(path, *args, **kwargs):
                if next(changes) == step:
                    raise KeyboardInterrupt
                return real(path, *args, **kwargs)

            return change

        with (
            pytest.raises(KeyboardInterrupt),
            staging.open() as staged,
            pytest.MonkeyPatch.context() as patch,
        ):
            fill(staged, NEW)
            patch.setattr(Path, "replace", stopping(Path.replace))
            patch.setattr(Path, "unlink", stopping(Path.unlink))
            staging.commit()
            raise KeyboardInterrupt
        seen = contents(staging.output)
        assert "page" not in seen or OLD.items() <= seen.items() or NEW.items() <= seen.items()
        staging.recover()
        assert contents(staging.output) == NEW | MINE


def test_a_second_writer_is_refused_and_spoils_nothing(tmp_path):
    with staging_of(tmp_path).open() as staged:
        fill(staged, NEW)
        with pytest.raises(CorefineError, match="Another corefine"), staging_of(tmp_path).open():
            pass
        assert contents(staged) == NEW


def test_a_file_is_replaced_only_by_a_whole_one(tmp_path):
    fill(tmp_path, MINE)
    with pytest.raises(KeyboardInterrupt), published(tmp_path / "notes") as partial:
        partial.write_text("half")
        raise KeyboardInterrupt
    assert contents(tmp_path) == MINE


def test_of_two_racing_writers_the_first_to_finish_wins(tmp_path):
    with published(tmp_path / "run", racing=True) as slow, published(tmp_path / "run", racing=True) as quick:
        fill(slow, {"by": "slow"})
        fill(quick, {"by": "quick"})
    assert contents(tmp_path) == {"run/by": "quick"}
