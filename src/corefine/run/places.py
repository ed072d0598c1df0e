"""Which stored file an input is, and which stored files are out of reach rather than gone."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from corefine.read.inputs import empty_folders
from corefine.run.ledger import PIPES, Input, real_place
from corefine.run.plan import checksum_of


def out_of_reach(paths: Sequence[Path], inputs: Iterable[Input]) -> set[bytes]:
    """Files that cannot be opened, targets of dangling links, and empty folders, as mount points are."""
    closed = {given.place for given in inputs if not given.checksum and given.place != PIPES}
    return closed | set(map(real_place, empty_folders(paths)))


def lies_in(place: bytes, places: Container[bytes]) -> bool:
    if place == PIPES:
        return False
    real = _path(real_place(place))
    return any(os.fsencode(each) in places for each in (real, *real.parents))


def recognise(
    paths: Sequence[Path],
    inputs: Sequence[Input],
    checksums: Mapping[bytes, str | None],
    holds_most_of: Callable[[Input, bytes], bool],
) -> dict[Path, bytes]:
    """The stored place of each input that has one. `checksums` are those of the stored files."""
    known = {given.path: given.place for given in inputs if given.place in checksums}
    new = {_path(given.place): given for given in inputs if given.path not in known and given.place != PIPES}
    if not new:
        return known
    others = {_path(place): place for place in sorted(checksums.keys() - {PIPES, *known.values()})}
    # An older ledger has paths as they were named, and does not say from which working folder.
    relative = [path for path in others if not path.is_absolute()]
    intact = sum(checksum_of(path) == (checksums[others[path]] or "") for path in relative)
    findable = [path for path in others if path.is_absolute() or intact >= len(relative) / 2]
    # One file can have several real paths, as where letter case does not count.
    by_inode = {inode: path for path in findable if (inode := _inode(path))}
    for path in list(new):
        if (inode := _inode(path)) and inode in by_inode:
            known[new.pop(path).path] = others.pop(by_inode.pop(inode))
    named = {*map(real_place, paths), *(given.place for given in inputs)}
    for path in findable:
        if path in others and (os.path.lexists(path) or lies_in(others[path], named)):
            del others[path]
    return known | _moved(new, others, checksums, holds_most_of)


def _moved(
    new: Mapping[Path, Input],
    lost: dict[Path, bytes],
    checksums: Mapping[bytes, str | None],
    holds_most_of: Callable[[Input, bytes], bool],
) -> dict[Path, bytes]:
    """A file that is `lost`, from outside the inputs, has moved to an input of the same name if that has its
    content, if most files of its folder have moved alike, or if it holds most of its texts."""
    found: dict[Path, bytes] = {}
    alike = defaultdict(list)
    for old, place in lost.items():
        alike[old.name, checksums[place]].append(old)
    sizes = Counter(folder for old in lost for folder in old.parents)
    moves: Counter[tuple[Path, Path]] = Counter()
    for path, given in new.items():
        if given.checksum and (candidates := alike[path.name, given.checksum]):
            old = min(candidates, key=lambda old: len(_move(old, path)[1].parts))
            candidates.remove(old)
            found[given.path] = lost.pop(old)
            moves[_move(old, path)] += 1
    whole_moves = [move for move, unchanged in moves.items() if unchanged > sizes[move[0]] / 2]
    by_name = {old.name: old for old in lost}
    for path, given in new.items():
        if given.path in found:
            continue
        was = [before / path.relative_to(now) for before, now in whole_moves if path.is_relative_to(now)]
        if not lost.keys() & was and (namesake := by_name.get(path.name)) in lost:
            was = [namesake] if namesake and holds_most_of(given, lost[namesake]) else []
        if held := [old for old in was if old in lost]:
            found[given.path] = lost.pop(held[0])
    return found


def _inode(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        if (status := path.stat()).st_ino:
            return status.st_dev, status.st_ino
    return None


def _move(old: Path, new: Path) -> tuple[Path, Path]:
    """The two paths without the end that they share."""
    while old.name and old.name == new.name:
        old, new = old.parent, new.parent
    return old, new


def _path(place: bytes) -> Path:
    return Path(os.fsdecode(place))
