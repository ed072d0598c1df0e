"""The possessive ending."""

from corefine.lexicon.word_lists import word_set

ALWAYS_POSSESSIVE = word_set(
    "my mine our ours your yours his hers its their theirs thy thine zirs hirs xyr xyrs"
)
ENDINGS = ("'s", "’s")


def apostrophe_of(text: str) -> str:
    return "’" if text.count("’") > text.count("'") else "'"


def possessive_of(phrase: str, plural: bool, apostrophe: str) -> str:
    if phrase.endswith(ENDINGS):
        return phrase
    return phrase + apostrophe + ("" if plural and phrase.endswith("s") else "s")
