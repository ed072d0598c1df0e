"""Updates that would not give the rows of a fresh run, or would lose a collection by a slip."""

from pathlib import Path

from corefine.errors import CorefineError
from corefine.run.plan import Plan, difference_in_method
from corefine.tables.folder import Results

# They do not change a row, and a collection outlives many of their releases.
_HARMLESS_UPGRADES = ("python", "pyarrow")


def refuse_another_method(results: Results, plan: Plan) -> None:
    if results.run["format_version"] < plan["format_version"]:
        raise CorefineError(
            f"The results in {results.folder} cannot be updated: an earlier release made them. "
            "Resolve everything once with --force; --update works from then on."
        )
    versions = {name: number for name, number in plan["versions"].items() if name not in _HARMLESS_UPGRADES}
    if difference := difference_in_method(results.run, plan | {"versions": versions}):
        raise CorefineError(
            f"The results in {results.folder} cannot be updated: {difference}. "
            "Use the same options and models as before, or resolve everything again with --force."
        )


def refuse_another_collection(results: Results, plan: Plan) -> None:
    """For an update that keeps no document: most likely the user named only the additions."""
    named = {Path(name).resolve() for name in plan["inputs"]}
    for name in results.run["inputs"]:
        if Path(name).is_file() and Path(name).resolve() not in named:
            raise CorefineError(
                f"The update would drop every document in {results.folder}, though {name} still exists. "
                "Name the old inputs as well as the new, or replace the results with --force."
            )
