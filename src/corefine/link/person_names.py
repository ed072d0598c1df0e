"""When two forms of a name may be one person's."""

from dataclasses import dataclass

from corefine.lexicon.nicknames import full_names

# One person does not go by two of these. An office, a doctorate or Ms goes with any.
_STATIONS = {
    title: station
    for station, titles in enumerate(
        ("mr mister monsieur herr signor", "mrs madame madam mme frau signora", "miss mlle mademoiselle",
         "sir", "lord", "lady", "master"), start=1
    )
    for title in titles.split()
}  # fmt: skip
_SHORTEST_CLIPPING = 3


@dataclass(frozen=True, slots=True)
class NameForm:
    title: str
    words: tuple[str, ...]
    is_person: bool


def titles_differ(one: NameForm, other: NameForm) -> bool:
    first, second = _STATIONS.get(one.title), _STATIONS.get(other.title)
    return bool(first and second) and first != second


def full_names_differ(one: NameForm, other: NameForm) -> bool:
    """As "Ann Lee" and "Ann Ray" do."""
    return len(one.words) > 1 and len(other.words) > 1 and not may_be_one(one, other)


def are_relatives(one: NameForm, other: NameForm) -> bool:
    """One surname with different given names."""
    is_family = one.is_person and other.is_person and one.words[-1] == other.words[-1]
    return is_family and full_names_differ(one, other)


def name_keys(form: NameForm) -> list[str]:
    """Forms that may be one share a key."""
    return [form.words[0], form.words[-1], *sorted(full_names(form.words[0]))]


def may_be_one(one: NameForm, other: NameForm) -> bool:
    """By their words alone: "Lee", "Ann", "Annie Lee" and "A. M. Lee" may each be "Ann Mary Lee"."""
    short, long = sorted((one.words, other.words), key=len)
    if len(short) == 1:
        return short[0] in (long[0], long[-1]) or _is_familiar(short[0], long[0])
    if short == long[: len(short)]:
        # "Hillary Rodham" before she was "Hillary Rodham Clinton".
        return True
    rest = iter(long[:-1])
    return short[-1] == long[-1] and all(
        any(_same_given(word, next_) for next_ in rest) for word in short[:-1]
    )


def _is_familiar(one: str, other: str) -> bool:
    return one in full_names(other) or other in full_names(one)


def _same_given(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    is_clipped = long.startswith(short) and (len(short) == 1 or len(short) >= _SHORTEST_CLIPPING)
    return one == other or is_clipped or _is_familiar(one, other)
