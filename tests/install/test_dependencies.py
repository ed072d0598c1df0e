import re
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
GROUPS = {"": PROJECT["dependencies"], **PROJECT["optional-dependencies"]}
REQUIRED = [(group, Requirement(line)) for group, lines in GROUPS.items() for line in lines]


def test_all_that_users_install_has_both_bounds():
    unbounded = [
        required.name
        for group, required in REQUIRED
        if group != "dev" and {clause.operator for clause in required.specifier} != {">=", "<"}
    ]
    assert unbounded == []


def test_every_dependency_but_pip_is_pinned_within_its_bounds():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pairs = (re.split("[=<]=", line) for line in lines if not line.startswith("#"))
    pins = {canonicalize_name(name): version for name, version in pairs}
    wrong = [
        required.name
        for _, required in REQUIRED
        if (name := canonicalize_name(required.name)) not in pins or pins[name] not in required.specifier
    ]
    assert wrong == ["pip"]
