"""The corrections file: JSON lines, which only grow, but for an undo."""

import os
from pathlib import Path

import orjson

from corefine.errors import CorefineError
from corefine.read.user_files import read_user_lines
from corefine.source.correction import Correction
from corefine.storage.files import published

_KIND = "corrections file"


def read_corrections(path: Path) -> list[Correction]:
    """In the order of the file, in which a later one overrules an earlier one."""
    return [_parsed(path, *line) for line in enumerate(read_user_lines(path, _KIND), 1) if line[1].strip()]


def append_correction(path: Path, correction: Correction) -> None:
    """It is on the disk when this returns. Makes the file if there is none."""
    line = orjson.dumps(correction.to_dict()).decode()
    stored = path.read_bytes() if path.exists() else b""
    if stored and (b"\0" in stored or not stored.endswith(b"\n")):
        # An editor has saved it in UTF-16, or with its last line open.
        _write(path, [*read_user_lines(path, _KIND), line])
        return
    with path.open("ab") as file:
        file.write(f"{line}\n".encode())
        file.flush()
        os.fsync(file.fileno())


def remove_correction(path: Path, correction: Correction) -> bool:
    """Removes the last line that says just this, and tells whether there was one."""
    lines = list(read_user_lines(path, _KIND))
    for number in range(len(lines), 0, -1):
        if lines[number - 1].strip() and _parsed(path, number, lines[number - 1]) == correction:
            _write(path, lines[: number - 1] + lines[number:])
            return True
    return False


def _parsed(path: Path, number: int, line: str) -> Correction:
    try:
        return Correction.from_dict(orjson.loads(line), number)
    except orjson.JSONDecodeError as error:
        raise CorefineError(
            f"{path}, line {number} is not JSON ({error.msg}). Write one correction on each line."
        ) from error
    except ValueError as error:
        raise CorefineError(f"{path}, line {number}: {error}.") from error


def _write(path: Path, lines: list[str]) -> None:
    with published(path.resolve()) as partial:
        partial.write_bytes("".join(f"{line}\n" for line in lines).encode())
        partial.chmod(path.stat().st_mode)
