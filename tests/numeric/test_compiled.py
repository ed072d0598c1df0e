import subprocess
import sys

SCRIPT = """
import sys
import numpy as np
from corefine.numeric.compiled import compiled

@compiled
def doubled(values):
    return np.sort(values) * 2

print(doubled(np.array([2, 1])).tolist(), "numba.np.arraymath" in sys.modules)
if len(sys.argv) > 1:
    print(doubled(np.array([1.5])).tolist())
"""


def test_cached_code_runs_without_the_compiler_which_still_works_afterwards(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(SCRIPT)

    def run(*arguments):
        return subprocess.check_output([sys.executable, script, *arguments], text=True).splitlines()

    assert run() == ["[2, 4] True"]
    assert run("floats too") == ["[2, 4] False", "[3.0]"]
