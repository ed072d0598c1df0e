"""Captions that roll up the screen, or grow word by word, show the same words again in the next cue."""

from collections.abc import Iterator, Sequence

_MAX_ROWS = 4
_MIN_REPEATED_WORDS = 3


def repeated_words(cues: Sequence[Sequence[str]], has_word_times: bool) -> list[int]:
    """For each cue, given as its lines, how many of its first words were on the screen already.

    People repeat themselves too, so a repetition counts only in a file where it is the rule.
    """
    counts = list(_overlaps(cues, whole_lines=False))
    sizes = [sum(len(line.split()) for line in lines) for lines in cues]
    repeating = sum(map(bool, counts))
    moves_on = any(0 < count < size for count, size in zip(counts, sizes, strict=True))
    if moves_on and sum(counts) >= _MIN_REPEATED_WORDS and 3 * repeating >= sum(map(bool, sizes)):
        return counts
    return list(_overlaps(cues, whole_lines=True)) if has_word_times else [0] * len(cues)


def _overlaps(cues: Sequence[Sequence[str]], whole_lines: bool) -> Iterator[int]:
    shown: Sequence[str] = ()
    for lines in cues:
        now = ("\n" if whole_lines else " ").join([*lines, ""])
        kept = (("\n" if whole_lines else " ").join([*shown[top:], ""]) for top in range(len(shown)))
        yield next((len(text.split()) for text in kept if now.startswith(text)), 0)
        shown = lines[-_MAX_ROWS:] or shown
