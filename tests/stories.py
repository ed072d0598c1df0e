"""Tiny annotated stories to train on."""

import random

PEOPLE = [("Anna", "she"), ("Peter", "he"), ("Maria", "she"), ("David", "he"), ("Laura", "she")]
THINGS = ["boat", "lamp", "piano", "kite", "wagon", "clock"]
TEXT = "Helen bought a bicycle. Later she painted it."


def write_stories(path, n_documents, *, things=True):
    """With `things` off, only people are mentions, and a bystander is a singleton."""
    choose, lines = random.Random(0).choice, []
    for number in range(n_documents):
        (name, pronoun), thing = choose(PEOPLE), choose(THINGS)
        opening, closing, whole = ("(2", "2)", "(2)") if things else "---"
        sentences = [
            [(name, "(1)"), (choose(["bought", "found"]), "-"), ("a", opening), (thing, closing), (".", "-")],
            [("Later", "-"), (pronoun, "(1)"), (choose(["sold", "painted"]), "-"), ("it", whole), (".", "-")],
            [("Neighbours", "-" if things else "(3)"), ("watched", "-"), (".", "-")],
        ]
        lines.append(f"#begin document (story{number}); part 0")
        for sentence in sentences:
            lines += [f"story{number}\t0\t{i}\t{word}\t{mark}" for i, (word, mark) in enumerate(sentence)] + [
                ""
            ]
        lines.append("#end document")
    path.write_text("\n".join(lines) + "\n")
    return path
