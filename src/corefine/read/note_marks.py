"""How raised characters are written in plain text."""

import re

from corefine.read.sentence_marks import NOTE_NUMBERS

_MARK = re.compile(f"{NOTE_NUMBERS}|[*†‡]{{1,3}}")
_SYMBOL = re.compile(r"(?<![^\W\d])(?:[^\W\d]|[kcmdnµμ]m|ft|mi|yd|sec|mc|sin|cos|tan)$")
_NUMBER = re.compile(r"(?<!\d)\d{1,3}$")
_WORD_OR_STOP = re.compile(r"""(?:[^\W\d]{3}|[.,;:!?"”’)])$""")


def raised(before: str, text: str) -> str:
    """A note mark goes in square brackets, which the parser does not see. Powers and "1st" are no marks."""
    mark, before = text.strip(), before[-8:]
    if _NUMBER.search(before) and mark.lstrip("-−").isdigit():
        return f"^{text}"
    is_letter = len(mark) == 1 and "a" <= mark <= "z" and _WORD_OR_STOP.search(before)
    if is_letter or (_MARK.fullmatch(mark) and not _SYMBOL.search(before)):
        return text.replace(mark, f"[{mark}]")
    return text
