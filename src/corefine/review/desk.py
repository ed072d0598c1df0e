"""A reader's work on one version of the results. The corrections file is its only memory, and is read anew
each time, so an editor or another reader may change it meanwhile."""

from pathlib import Path
from typing import Any

from corefine.catalogue.corrected import unapplied_in
from corefine.catalogue.store import require_entities
from corefine.corrections import (
    SAMPLES,
    SUBJECTS,
    Correction,
    Corrections,
    append_correction,
    fit,
    read_corrections,
    remove_correction,
)
from corefine.errors import CorefineError
from corefine.report.data import ReportData
from corefine.review.accuracy import accuracy_of
from corefine.review.command import applying_command
from corefine.review.dealing import Case, Dealer
from corefine.review.places import Place, Places
from corefine.review.requests import AtChain, AtSpan, Pointer, Skip, Verdict
from corefine.review.skips import Skips
from corefine.tables.folder import Results, open_results
from corefine.tables.replacement import DEFAULT_CORRECTIONS, Version


class Refused(CorefineError):
    """The request is at fault, and nothing was written."""


class Desk:
    def __init__(self, out: Path, file: Path | None = None) -> None:
        """By default the file is the one that the results were made with, or else one in their folder."""
        self.results = open_results(out)
        require_entities(self.results)
        self.file = (file or _file_used(self.results) or out / DEFAULT_CORRECTIONS).absolute()
        if self.file.is_dir() or not self.file.parent.is_dir():
            raise CorefineError(f"{self.file} is no place for a file. Name another with --corrections.")
        self.version = str(self.results.version and self.results.version.stamp)
        self.data = ReportData(self.results)
        self._places, self._skips = Places(self.data), Skips(self.file)
        self._dealer = Dealer(self.data, self._places)
        self._unapplied = dict(unapplied_in(out))

    @property
    def is_outdated(self) -> bool:
        return Version.of(self.results.folder) != self.results.version

    def corrections(self) -> list[Correction]:
        return read_corrections(self.file) if self.file.exists() else []

    def state(self) -> dict[str, Any]:
        said, skipped = self.corrections(), self._skips.read()
        stored = {k: v for k, v in self.results.run.get("checksums", {}).items() if k.endswith("corrections")}
        is_applied = stored == Corrections(said).checksums()
        chains = self._places.chains_in(said)
        own = [each for each in said if each.doc_id in self.data.numbers]
        return {
            "version": self.version,
            "file": str(self.file),
            "command": applying_command(self.results, self.file),
            "isApplied": is_applied,
            "accuracy": {sample: accuracy_of(own, sample) for sample in SAMPLES},
            "skipped": {sample: len(skipped.get(sample, ())) for sample in SAMPLES},
            "corrections": [
                {
                    "record": each.to_dict(),
                    "kind": each.kind,
                    "places": list(each.places()),
                    "chains": [entity_id for _, entity_id in chains.get(each, ())],
                    "entries": list(map(self._places.entry_of, chains.get(each, ()))),
                    "fault": is_applied and self._unapplied.get(each.line),
                }
                for each in said
            ],
        }

    def deal(self, sample: str) -> Case | None:
        if sample not in SAMPLES:
            raise Refused(f"There is no sample {sample!r:.40}. Use one of {', '.join(SAMPLES)}.")
        said = self.corrections()
        if (used := _file_used(self.results)) and used != self.file:
            said += read_corrections(used)
        return self._dealer.deal(sample, said, self._skips.read().get(sample, ()))

    def add(self, verdict: Verdict) -> None:
        said = self.corrections()
        correction = self._correction_of(verdict, said)
        if correction.sample:
            self._require_on_top(correction.sample, *correction.places())
        subject = correction.doc_id, correction.subject
        earlier = [each for each in said if (each.doc_id, each.subject) == subject]
        if earlier[-1:] != [correction]:
            append_correction(self.file, correction)

    def undo(self, record: object) -> None:
        if not (self.file.exists() and remove_correction(self.file, _read(record))):
            raise Refused(f"That is no longer in {self.file}.")

    def skip(self, skip: Skip) -> None:
        skipped = self._skips.read().get(skip.sample, [])
        if skip.subject:
            self._require_on_top(skip.sample, place := self._place(skip.subject, []))
            self._skips.write(skip.sample, [*skipped, place])
        elif skipped:
            self._skips.write(skip.sample, skipped[:-1])

    def _require_on_top(self, sample: str, subject: Place, other: Place | None = None) -> None:
        case = self.deal(sample)
        if not case or case.subject != subject or (other and case.other not in (None, other)):
            raise Refused(
                "That case is not the one that is dealt. It may have been judged in another window."
            )

    def _correction_of(self, verdict: Verdict, said: list[Correction]) -> Correction:
        if verdict.kind not in SUBJECTS:
            raise Refused(f"There is no correction {verdict.kind!r:.40}. Use one of {', '.join(SUBJECTS)}.")
        doc_id, subject = self._place(verdict.subject, said)
        draft = Correction(verdict.kind, doc_id, subject, name=verdict.name, sample=verdict.sample)
        if verdict.other:
            # The entry that a chain leaves must be named by another of its chains.
            leaving = [draft] if verdict.kind == "split_from" else []
            other_id, other = self._place(verdict.other, said + leaving)
            if other_id != doc_id and not draft.is_of_catalogue:
                raise Refused("A link or a speaker lies within one document. Merge the two entries instead.")
            draft = Correction(verdict.kind, doc_id, subject, other, other_id, sample=verdict.sample)
        correction = _read(draft.to_dict())
        if not correction.is_of_catalogue and (unfit := fit([correction], self._places.text_of(doc_id))[1]):
            raise Refused(f"That cannot be saved: {unfit[0].reason}.")
        return correction

    def _place(self, pointer: Pointer, said: list[Correction]) -> Place:
        try:
            if isinstance(pointer, AtSpan):
                return self._places.at(pointer.doc_id, pointer.start, pointer.end)
            if isinstance(pointer, AtChain):
                return self._places.of_chain((pointer.doc_id, pointer.chain))
        except LookupError:
            raise Refused(f"The results have nothing at {pointer!s:.100}.") from None
        splits = self._places.chains_in(each for each in said if each.kind == "split_from")
        if chain := self._places.chief_chain(
            pointer.entry, {chains[0] for chains in splits.values() if chains}
        ):
            return self._places.of_chain(chain)
        raise Refused("The entry has no other chain. Rename, merge or drop it instead.")


def _file_used(results: Results) -> Path | None:
    used = results.run.get("settings", {}).get("corrections")
    return Path(used) if used and Path(used).is_file() else None


def _read(record: object) -> Correction:
    try:
        return Correction.from_dict(record)
    except ValueError as error:
        raise Refused(f"That cannot be saved: {error}.") from error
