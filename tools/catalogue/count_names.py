"""Count how the corpus uses names, for the catalogue. The table holds hashes and counts, and no text.

Usage: python tools/catalogue/count_names.py DATA [FOLDER]

The models read these counts, so run tools/catalogue/train.py next.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from material import documents_of, is_set_aside

from corefine import names
from corefine.catalogue import crawl_counts as kinds
from corefine.catalogue.crawl_counts import CrawlCounts
from corefine.names.words import acronyms
from corefine.storage.shipped import PACKAGE_DATA

_CHARS_OF_A_SOURCE = 30_000_000
_CHARS_OF_A_DOCUMENT = 8_000
_MOST_WORDS = 6
_FEWEST = {kinds.LOWER_CASE: 4, kinds.BRACKETED: 1}
_FEWEST_OTHERWISE = 2

_WORD = r"[A-ZÀ-Þ](?:\.(?:[A-Z]\.)*|[\w&-]*(?:['’][A-Z]\w+)?(?:(?<=[DMSJ][rt])\.|(?<=Sen|Rep|Gov|Mrs)\.)?)"
_RUN = re.compile(
    rf"(?<=[a-z,;] )({_WORD}(?: (?:of |of the |for |de |van |von |al-|bin )?{_WORD})*)(?: \(({_WORD})\))?"
)
_PUNCTUATION = ".,;:!?)\"”’'"


@lru_cache(maxsize=200_000)
def forms_of(run: str) -> list[tuple[str, list[str]]]:
    """The name as it stands, and without its titles. The second has what it might be shortened to."""
    whole, words = (names.read_name(run, is_person).words for is_person in (False, True))
    if not 0 < len(words) <= _MOST_WORDS:
        return []
    parts = [part for cut in range(1, len(words)) for part in (words[:cut], words[cut:])]
    parts += [(words[0], words[-1])] * (len(words) > 2)
    shorts = [*{*map(" ".join, parts), *acronyms(words)}]
    return list({" ".join(whole): [], " ".join(words): shorts}.items())


def keys_of(text: str) -> Iterator[str]:
    """Each once."""
    words = {word.rstrip(_PUNCTUATION) for word in set(text.split()) if word.islower()}
    yield from (kinds.LOWER_CASE + word for word in words if word.isalpha())
    runs = set(_RUN.findall(text))
    found = dict(sorted(form for run, _ in runs for form in forms_of(run)))
    for name, shorts in found.items():
        yield kinds.NAME + name
        yield from (f"{kinds.TOGETHER}{short}|{name}" for short in shorts if short in found)
    yield from {kinds.CAPITALS + name for run, _ in runs if run.isupper() for name, _ in forms_of(run)}
    yield from {
        f"{kinds.BRACKETED}{short}|{name}"
        for run, aside in runs
        if aside.isupper()
        for name, _ in forms_of(run)
        for short, _ in forms_of(aside)
        if short[0] == name[0]
    }


def count_names(data: Path) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for path in sorted((data / "corpus").glob("*.jsonl.zst")):
        left = _CHARS_OF_A_SOURCE
        for number, document in enumerate(documents_of(data, path.name.partition(".")[0])):
            if not is_set_aside(number):
                text = document.text[:_CHARS_OF_A_DOCUMENT]
                counts.update(keys_of(text))
                if (left := left - len(text)) < 0:
                    break
    kept = {key: n for key, n in counts.items() if n >= _FEWEST.get(key[:2], _FEWEST_OTHERWISE)}
    for key, n in list(kept.items()):
        if key.startswith(kinds.TOGETHER):
            usual = kinds.USUAL + key.removeprefix(kinds.TOGETHER).partition("|")[0]
            kept[usual] = max(n, kept.get(usual, 0))
    return kept


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path, nargs="?", default=PACKAGE_DATA / "models" / "catalogue")
    options = parser.parse_args()
    counts = count_names(options.data)
    options.folder.mkdir(exist_ok=True)
    CrawlCounts.from_counts(counts).save(options.folder)
    print(f"Wrote {len(counts):,} counts to {options.folder}.")


if __name__ == "__main__":
    main()
