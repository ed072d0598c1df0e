"""Updates that would not give the rows of a fresh run, and replacements that would lose documents."""

import os
from collections import Counter
from collections.abc import Set

from corefine.errors import CorefineError
from corefine.run.ledger import PIPES, read_ledger, real_place
from corefine.run.places import lies_in
from corefine.run.plan import ADVICE, Plan, difference_in_method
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
    for name in ADVICE:
        if (before := results.run["settings"].get(name)) and not plan["settings"][name]:
            raise CorefineError(
                f"The results in {results.folder} were made with --{name} {before}. "
                f"Give that again, or a file that lists none to take the {name} back."
            )
    if difference := difference_in_method(
        _without_advice(results.run), _without_advice(plan) | {"versions": versions}
    ):
        raise CorefineError(
            f"The results in {results.folder} cannot be updated: {difference}. "
            "Use the same options and models as before, or resolve everything again with --force."
        )


def _without_advice(plan: Plan) -> Plan:
    return plan | {
        section: {name: value for name, value in plan[section].items() if name not in ADVICE}
        for section in ("settings", "checksums")
        if section in plan
    }


class WouldLose(CorefineError):
    """A replacement lacks stored documents because it could not read them."""


def refuse_loss(old: Results, unreachable: Set[bytes], new: Results | None = None) -> None:
    """Before the run, `unreachable` is all that is known. After it, the errors of `new` count too."""
    held, failed = _count_by_file(new) if new else (Counter(), set())
    unread = unreachable | failed
    if not unread:
        return
    missing = _count_by_file(old)[0] - held
    if lost := [place for place in missing if lies_in(place, unread)]:
        raise WouldLose(
            f"The results in {old.folder} are unchanged: --force would drop "
            f"{sum(missing[place] for place in lost):,} of their documents, whose files could not be read, "
            f"such as {os.fsdecode(lost[0])}. Mend the input, or remove the unreadable file, dangling link "
            "or empty folder, or choose another output folder."
        )


def _count_by_file(results: Results) -> tuple[Counter[bytes], set[bytes]]:
    """The number of documents from each file, and the files with errors."""
    documents: Counter[bytes] = Counter()
    failed = set()
    for part in range(results.n_parts):
        for row in read_ledger(results, part):
            if row.doc_id is None:
                failed.add(row.origin.place)
            else:
                documents[row.origin.place] += 1
    by_real_place: Counter[bytes] = Counter()
    for place in filter(PIPES.__ne__, documents):
        by_real_place[real_place(place)] += documents[place]
    return by_real_place, failed
