"""Results that are written as marked cases."""

from corefine.evaluate.hard_cases import HardCase
from corefine.results import Entity, Mention, Resolution


def resolution(marked):
    """Numbers count from 1, and a mention's head is its last word."""
    case = HardCase.from_marked(marked)
    mentions = [
        Mention(
            0,
            number - 1,
            start,
            end,
            case.text[start:end],
            case.text[:end].split()[-1],
            *"????",
            None,
            None,
            None,
        )
        for (start, end), number in sorted(case.marks.items())
    ]
    numbers = list(case.marks.values())
    entities = [Entity(n, "", (), "", numbers.count(n + 1), ()) for n in range(max(numbers, default=0))]
    return Resolution(case.text, case.text, tuple(mentions), tuple(entities), ())
