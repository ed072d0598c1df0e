"""The command that applies a corrections file. An update must repeat the options of the first run."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from corefine.run.settings import Settings
from corefine.tables.folder import RESULTS_FORMAT, Results


def applying_command(results: Results, corrections: Path) -> str:
    """Results of an earlier release cannot be updated, so the reader must fill in their INPUT."""
    how = ["--update"] if results.run["format_version"] == RESULTS_FORMAT.version else ["INPUT", "--force"]
    paths = ["-o", str(results.folder.absolute()), "--corrections", str(corrections.absolute())]
    return shlex.join(["corefine", "resolve", *how, *paths, *_options(results.run.get("settings", {}))])


def _options(settings: dict[str, Any]) -> Iterator[str]:
    for name, default in Settings().as_json().items():
        option, value = f"--{name.replace('_', '-')}", settings.get(name, default)
        if value == default or name == "corrections":
            continue
        if name == "exports":
            yield from (f"--{export}" for export in value)
        elif value is True:
            yield option
        else:
            for each in value if isinstance(value, list) else [value]:
                yield from (option, str(each))
