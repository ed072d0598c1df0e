"""Word lists written as one string."""


def word_set(words: str) -> frozenset[str]:
    """`_` joins the words of one entry."""
    return frozenset(entry.replace("_", " ") for entry in words.split())


def numbering(words: str) -> dict[str, int]:
    """Numbers from 1. Trees split on ranges, so like words should stand together."""
    return {word: number for number, word in enumerate(words.split(), start=1)}
