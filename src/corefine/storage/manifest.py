"""Folders that users keep (indexes and models): a manifest with a format version and checksums.

The manifest is written last, so a folder without one is unfinished.
"""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corefine.errors import CorefineError
from corefine.storage.files import published

MANIFEST_NAMES = frozenset({"run.json", "catalogue.json", "index.json", "model.json", "lexicon.json"})
"""The names under which `own_files` looks for a manifest."""


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_json(path: Path, value: Any) -> None:
    """Write atomically: a reader sees the old file or the whole new one."""
    with published(path) as partial:
        partial.write_text(json.dumps(value, indent=1, sort_keys=True) + "\n", encoding="utf-8")


@dataclass(frozen=True)
class StoredFormat:
    kind: str
    """What messages call the folder, such as "index"."""
    manifest_name: str
    version: int
    made_by: str
    """The command that makes one."""

    def __post_init__(self) -> None:
        if self.manifest_name not in MANIFEST_NAMES:
            raise ValueError(f"{self.manifest_name} would be read as a document. Add it to MANIFEST_NAMES.")

    def seal(
        self,
        folder: Path,
        files: Iterable[Path],
        details: dict[str, Any],
        known: dict[str, Any] | None = None,
    ) -> None:
        """Mark `folder` as whole. `known` has another manifest's entries for the files that are unchanged."""
        listed = dict(known or {})
        for file in files:
            if (name := file.relative_to(folder).as_posix()) not in listed:
                listed[name] = {"bytes": file.stat().st_size, "sha256": sha256_of(file)}
        write_json(folder / self.manifest_name, {**details, "format_version": self.version, "files": listed})

    def open(self, folder: Path, *, checksums: bool = False) -> dict[str, Any]:
        """Return the manifest, or say whether the folder is missing, unfinished, too new or damaged."""
        if not folder.is_dir():
            raise CorefineError(
                f"There is no {self.kind} at {folder}. Check the path or run `{self.made_by}`."
            )
        path = folder / self.manifest_name
        if not path.is_file():
            raise CorefineError(
                f"{folder} has no {self.manifest_name}: it is unfinished or is no {self.kind}. "
                f"Check the path or run `{self.made_by}`."
            )
        try:
            manifest = json.loads(path.read_bytes())
            if manifest["format_version"] not in range(1, self.version + 1):
                raise CorefineError(
                    f"The {self.kind} at {folder} has format version {manifest['format_version']}, and this "
                    f"release reads up to version {self.version}. Upgrade corefine."
                )
            for name, listed in manifest["files"].items():
                self._check_file(folder, name, listed, checksums)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise self.damaged(folder, f"{self.manifest_name} cannot be read") from error
        return manifest

    def checksum(self, folder: Path) -> str:
        """One checksum for the whole folder: the manifest lists those of its files."""
        return sha256_of(folder / self.manifest_name)

    def damaged(self, folder: Path, cause: str) -> CorefineError:
        return CorefineError(
            f"The {self.kind} at {folder} is damaged: {cause}. Copy it again or run `{self.made_by}`."
        )

    def _check_file(self, folder: Path, name: str, listed: dict[str, Any], checksums: bool) -> None:
        file = folder / name
        if not file.is_file():
            raise self.damaged(folder, f"{name} is missing")
        size = file.stat().st_size
        if size != listed["bytes"]:
            state = "truncated" if size < listed["bytes"] else "too long"
            raise self.damaged(folder, f"{name} is {state} ({size} bytes, not {listed['bytes']})")
        if checksums and sha256_of(file) != listed["sha256"]:
            raise self.damaged(folder, f"{name} does not match its checksum")
