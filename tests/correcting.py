"""Corrections, written by the words that they point at."""

import json
import re


def at(text, words, nth=0):
    found = list(re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text))[nth]
    return [*found.span(), words]


def write_lines(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path
