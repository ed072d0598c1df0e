"""Tell English from other languages."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_WINDOW = 400
_MIN_LETTERS = 12
_MIN_WORDS = 5
_MAX_CHANCE_OF_ENGLISH = 0.005
# Old, regional and informal English is taken for Scots or Nigerian Pidgin. The last is "no language".
_ENGLISH = ("en", "sco", "pcm", "zxx")
_ONLY_ENGLISH = re.compile(
    r"\b(?:the|and|that|with|this|from|have|has|were|they|their|his|she|it|its|you|your|not|but|which|who"
    r"|would|been|there|what|when|about|said|our|can|if|or|him|them|thou|thy|hath|of|is|are)\b"
)
_WORD = re.compile(r"[^\W\d_]+")
_LATIN_LETTERS = re.compile("[A-Za-z\u00c0-\u024f\u1e00-\u1eff]+")
_NAME_PARTICLES = re.compile(r"\b[A-Z]\w+(?: [a-z]{2,3}){1,2}(?= [A-Z])")
_ADDRESS_OR_CODE = re.compile(r"(?<!\S)\S*?(?:[/@_=\\]|[a-z]\.[a-z]|[a-z][(\dA-Z])\S*")


def is_english(text: str) -> bool:
    """False only on evidence of another language: a short text or a list of names counts as English."""
    if _is_plainly_english(_spread_sample(text, 3)) or _is_plainly_english(sample := _spread_sample(text, 8)):
        return True
    words = _WORD.findall(sample)
    english = _ONLY_ENGLISH.findall(sample.lower())
    # Dutch has "is" and "of", so a few different words must bear witness.
    if len(set(english) - {"is", "of", "are"}) > len(words) / 100 and len(english) > len(words) / 15:
        return True
    letters = sum(map(len, words))
    latin = sum(map(len, _LATIN_LETTERS.findall(sample)))
    if latin < letters / 2:
        return letters < _MIN_LETTERS or not _is_foreign(words)
    # Capitalised words are mostly names, and single letters symbols. They say nothing of the language.
    prose = _ADDRESS_OR_CODE.sub("", sample)
    common = [word for word in _WORD.findall(prose) if word.islower()]
    if len(common) <= 0.4 * len(words) or len({word for word in common if len(word) > 1}) < _MIN_WORDS:
        return True
    # Nor do the small words within names, as in "Ludwig van Beethoven".
    return not _is_foreign([word for word in _WORD.findall(_NAME_PARTICLES.sub("", prose)) if word.islower()])


def _is_plainly_english(sample: str) -> bool:
    missing = max(2, len(sample) / 200) - sample.count(" the ")
    return missing < 0 or sample.count(" and ") > missing


def _is_foreign(words: list[str]) -> bool:
    chances = _identifier().rank(" ".join(words))
    return sum(chance for code, chance in chances if code in _ENGLISH) < _MAX_CHANCE_OF_ENGLISH


@cache
def _identifier() -> "LanguageIdentifier":
    """Plain English never gets this far."""
    from corefine.read.language_identifier import load_identifier

    return load_identifier()


def _spread_sample(text: str, windows: int) -> str:
    if len(text) <= windows * _WINDOW:
        return text
    step = len(text) // windows
    starts = range((step - _WINDOW) // 2, len(text), step)
    return " ".join([text[start : start + _WINDOW] for start in starts])
