"""Put the lines of a page in reading order.

Most programs draw a page in that order, and no analysis does better. The rest are cut at their gutters.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise

from corefine.read.printed import Line

_PROSE_WORDS = 3
_MIN_ROWS = 2
# The search for gutters takes time quadratic in the lines, and no page of prose has more.
_MAX_LINES = 600


def in_reading_order(drawn: list[Line]) -> list[Line]:
    lines = _parted_at_gutters(drawn)
    if len(lines) > _MAX_LINES or (len(lines) == len(drawn) and not _is_disordered(lines)):
        return drawn
    return _by_columns(sorted(lines, key=lambda line: (-round(line.bottom), line.left)))


def _parted_at_gutters(lines: list[Line]) -> list[Line]:
    """A page that is drawn row by row has lines that cross from one column into the next."""
    rows: dict[int, list[tuple[Line, Line]]] = defaultdict(list)
    for line in lines:
        for start, gap, stop in _cuts(line):
            rows[round(line.words[gap].left)].append(
                (Line(line.words[start:gap]), Line(line.words[gap:stop]))
            )
    gutters = [left for left, halves in rows.items() if _are_columns(halves)]
    parted = []
    for line in lines:
        # The first line of a paragraph may be indented.
        cuts = [
            gap
            for gap in line.gaps()
            if any(-2 < line.words[gap].left - x < 4 * line.height for x in gutters)
        ]
        parted += [Line(line.words[start:stop]) for start, stop in pairwise([0, *cuts, len(line.words)])]
    return parted


def _cuts(line: Line) -> Iterator[tuple[int, int, int]]:
    bounds = [0, *line.gaps(), len(line.words)]
    return zip(bounds, bounds[1:], bounds[2:], strict=False)


def _are_columns(halves: list[tuple[Line, Line]]) -> bool:
    """Unlike the cells of a table, both sides are long, and their sentences run on from row to row."""
    return len(halves) >= _MIN_ROWS and all(
        sum(len(half.words) for half in side) >= _PROSE_WORDS * len(side)
        and 4 * sum(half.text[0].islower() for half in side) >= len(side)
        for side in zip(*halves, strict=True)
    )


def _is_disordered(lines: list[Line]) -> bool:
    """Reading goes down a column and on to the right. It does not go back up, nor keep crossing back."""
    prose = [line for line in lines if len(line.words) >= _PROSE_WORDS]
    steps = [(one, two) for one, two in pairwise(prose) if two.left < one.right]
    climbs = any(two.bottom > one.bottom + one.height / 2 for one, two in steps)
    crossings = [(two, one) for one, two in steps if two.right < one.left]
    return climbs or (len(crossings) > _MIN_ROWS and _are_columns(crossings))


def _by_columns(lines: list[Line]) -> list[Line]:
    """`lines` go down the page. One that crosses the gutter, such as a title, ends the columns above it."""
    gutter = _best_gutter(lines)
    if gutter is None:
        return lines
    ordered: list[Line] = []
    for crosses, run in groupby(lines, lambda line: line.left < gutter < line.right):
        band = list(run)
        left = [line for line in band if line.right <= gutter]
        if crosses or not left:
            ordered += band if crosses else _by_columns(band)
            continue
        right = [line for line in band if line.right > gutter]
        n_above = sum(line.bottom > left[0].bottom + 2.5 * line.height for line in right)
        # A centred heading may lie wholly to the right of the gutter.
        n_above = n_above if n_above <= _MIN_ROWS else 0
        ordered += right[:n_above] + _by_columns(left) + _by_columns(right[n_above:])
    return ordered


def _best_gutter(lines: list[Line]) -> float | None:
    """Of the places with prose side by side, the one that fewest lines cross."""
    prose = [line for line in lines if len(line.words) >= _PROSE_WORDS]
    found = []
    for gutter in {round(line.left) - 1 for line in prose}:
        left = [line for line in prose if line.right <= gutter]
        right = [line for line in prose if line.left >= gutter]
        if min(len(left), len(right)) >= _MIN_ROWS and (
            min(left[0].bottom, right[0].bottom) > max(left[-1].bottom, right[-1].bottom)
        ):
            found.append((len(prose) - len(left) - len(right), gutter))
    return min(found)[1] if found else None
