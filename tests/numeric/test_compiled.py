import os
import resource
import subprocess
import sys

import pytest

SCRIPT = """
import sys
from corefine.numeric.compiled import compiled

@compiled
def doubled(value):
    return value * 2

print(doubled(2), "numba.np.arraymath" in sys.modules)
if len(sys.argv) > 1:
    print(doubled(1.5))
"""
COMPILED, CACHED = ["4 True"], ["4 False"]


@pytest.fixture
def run(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    environment = os.environ | {"XDG_CACHE_HOME": os.devnull, "HOME": os.devnull, "NUMBA_CACHE_DIR": ""}

    def lines(*arguments, **options):
        command = [sys.executable, "-B", tmp_path / "script.py", *arguments]
        return subprocess.check_output(command, text=True, env=environment, **options).splitlines()

    return lines


def test_cached_code_runs_without_the_compiler_which_still_works_afterwards(run):
    assert run() == COMPILED
    assert run("floats too") == [*CACHED, "3.0"]


def test_code_runs_where_no_cache_can_be_written(run, tmp_path):
    (tmp_path / "__pycache__").touch()
    assert run() == COMPILED


def test_a_truncated_cache_is_renewed(run, tmp_path):
    run()
    for pattern in ("*.nbi", "*.nbc"):
        [file] = (tmp_path / "__pycache__").glob(pattern)
        os.truncate(file, file.stat().st_size // 2)
        assert run() == COMPILED
    assert run() == CACHED


def test_a_full_disk_does_not_leave_old_code_in_use(run, tmp_path):
    run()
    [code] = (tmp_path / "__pycache__").glob("*.nbc")
    room = code.stat().st_size // 2
    (tmp_path / "script.py").write_text(SCRIPT.replace("* 2", "* 3"))
    assert run(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))) == ["6 True"]
    assert run() == ["6 True"]
