"""Install the wheel as a user would, and run the README's first example. `make test-install` runs this.

The environment is new, lies outside the checkout and has no constraints, so it gets the newest release of
each dependency that pyproject.toml allows.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
_FIRST_EXAMPLE = re.compile(
    r'pip install "\.(\[.*?\])".*?```python\n(.*?)```\s*```text\n(.*?)```.*?```sh\n(.*?)```', re.DOTALL
)
_COUNT_ERRORS = "import pyarrow.parquet as pq; print(pq.read_table('results/errors').num_rows)"


def main() -> None:
    extras, program, promised, commands = _FIRST_EXAMPLE.search(
        (CHECKOUT / "README.md").read_text(encoding="utf-8")
    ).groups()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        venv.create(folder / "env", with_pip=True)
        environment = {
            name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PIP_CONSTRAINT")
        } | {"PATH": f"{folder / 'env/bin'}{os.pathsep}{os.environ['PATH']}"}

        def run(*command: object) -> str:
            arguments = list(map(str, command))
            ran = subprocess.run(arguments, cwd=folder, env=environment, capture_output=True, text=True)
            if ran.returncode:
                sys.exit(f"{ran.stdout}{ran.stderr}\nThis failed: {' '.join(arguments)}")
            return ran.stdout

        # A build in the checkout would pack whatever an earlier one left in build/.
        source = folder / "source"
        shutil.copytree(
            CHECKOUT / "src", source / "src", ignore=shutil.ignore_patterns("__pycache__", "*.egg-info")
        )
        for file in ("pyproject.toml", "README.md"):
            shutil.copy(CHECKOUT / file, source)
        run("pip", "wheel", "--no-deps", source)
        [wheel] = folder.glob("*.whl")
        run("pip", "install", "--no-compile", f"{wheel}{extras}")
        run("corefine", "setup")
        run("corefine", "doctor")
        if (printed := run("python", "-c", program)) != promised:
            sys.exit(f"The README's example printed:\n{printed}\nThe README says:\n{promised}")
        shutil.copytree(CHECKOUT / "examples", folder / "examples")
        run("sh", "-ec", commands)
        if errors := int(run("python", "-c", _COUNT_ERRORS)):
            sys.exit(f"{errors} of the examples ended in the table `errors`.")
        print(f"{wheel.name} ({wheel.stat().st_size / 1e6:.0f} MB) installs, and the README's examples run.")


if __name__ == "__main__":
    main()
