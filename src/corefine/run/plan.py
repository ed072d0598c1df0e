"""The record of what a run was asked to do: the heart of run.json, and what a resumed run must match."""

import platform
from collections.abc import Sequence
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from corefine.read.inputs import STANDARD_INPUT
from corefine.run.settings import Settings
from corefine.storage.manifest import sha256_of
from corefine.tables.folder import RESULTS_FORMAT

Plan = dict[str, Any]
ADVICE = ("names", "corrections", "catalogue_corrections")
"""The checksums that may change in an update."""

_PACKAGES = (
    *("corefine", "spacy", "thinc", "numpy", "onnxruntime", "tokenizers", "pyarrow"),
    # These decide what text a file gives.
    *("fastwarc", "markdown-it-py", "pypdf", "pypdfium2", "pyspellchecker", "pyyaml", "resiliparse"),
)


def make_plan(files: Sequence[Path], settings: Settings) -> Plan:
    """The checksums of the index and models are added once a worker has loaded them."""
    return {
        "written_by": "corefine",
        "format_version": RESULTS_FORMAT.version,
        "command": settings.command,
        "settings": settings.as_json(),
        "versions": {name: version for name in _PACKAGES if (version := _version(name))}
        | {"python": platform.python_version()},
        "inputs": {str(path): checksum_of(path) for path in files},
    }


@cache
def _version(package: str) -> str | None:
    """None for an extra that is not installed."""
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        # Another distribution may provide the module, as onnxruntime-gpu does.
        providers = metadata.packages_distributions().get(package) if find_spec(package) else None
        return metadata.version(providers[0]) if providers else None


def checksum_of(path: Path) -> str | None:
    """None for a pipe, which can be read only once, and for a file that will be reported in `errors`."""
    try:
        return sha256_of(path) if path != STANDARD_INPUT and path.is_file() else None
    except OSError:
        return None


def first_difference(before: Plan, now: Plan) -> str | None:
    """Why `now` cannot continue `before`."""
    if before.get("format_version") != now["format_version"]:
        return "another release began it"
    for name in sorted(before["inputs"].keys() | now["inputs"].keys()):
        if name not in now["inputs"]:
            return f"the input {name} is gone"
        if name not in before["inputs"]:
            return f"the input {name} is new"
        if before["inputs"][name] != now["inputs"][name]:
            return f"the input {name} has changed"
    return difference_in_method(before, now)


def difference_in_method(before: Plan, now: Plan) -> str | None:
    """Why the same text might get other rows. A package that only one of the two lists is not compared."""
    versions = {name: number for name, number in now["versions"].items() if name in before["versions"]}
    now = now | {"versions": versions}
    for section, what in (("settings", "the setting"), ("versions", "the version of")):
        for name, value in now[section].items():
            if before[section].get(name) != value:
                return f"{what} {name} was {before[section].get(name)!r} and is now {value!r}"
    for name in now["checksums"] | before["checksums"] if "checksums" in now else ():
        if before["checksums"].get(name) != now["checksums"].get(name):
            return f"the {name.replace('catalogue_', '')} {'have' if name in ADVICE else 'has'} changed"
    return None
