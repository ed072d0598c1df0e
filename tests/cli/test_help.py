import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from corefine.cli.main import app

REFERENCE = (Path(__file__).parents[2] / "docs/reference/commands.md").read_text(encoding="utf-8")


def commands(command, *words):
    yield " ".join(words), command
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, *words, name)


COMMANDS = dict(commands(get_command(app)))


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example_of_that_command(name):
    shown = CliRunner().invoke(app, [*name.split(), "--help"]).stdout
    assert f"Example: corefine {name}" in " ".join(shown.split())


@pytest.mark.parametrize("name", [name for name in COMMANDS if not hasattr(COMMANDS[name], "commands")])
def test_the_reference_has_exactly_the_options_of_each_command(name):
    synopsis = re.search(rf"^corefine {name}\b.*(\n .*)*", REFERENCE, re.MULTILINE)[0]
    options = {option for parameter in COMMANDS[name].params for option in parameter.opts}
    assert set(re.findall(r"--[a-z-]+", synopsis)) == {o for o in options if o[:2] == "--"} - {"--output"}


def test_version():
    assert CliRunner().invoke(app, ["--version"]).stdout == f"corefine {metadata.version('corefine')}\n"


def test_help_loads_no_heavy_library():
    program = "import sys, corefine.cli.main; print({'spacy', 'numba', 'pyarrow'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
