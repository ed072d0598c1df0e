"""An engine that needs no model, so that tests of runs are quick and can make it fail on cue.

As a program, it is `corefine` with this engine in place of the real one.
"""

import os
import re
import signal
import time
from dataclasses import dataclass
from pathlib import Path

from corefine.results import Entity, ItDecision, Mention, Query, Quotation, Resolution, Substitution
from corefine.run.settings import Settings


@dataclass(frozen=True)
class FakeEngine:
    provenance: dict

    def stream(self, texts):
        time.sleep(float(os.environ.get("FAKE_SECONDS_PER_DOCUMENT", 0)) * len(texts))
        return (resolve_by_spelling(source.text) for source in texts)


def resolve_by_spelling(text):
    """Capitalised words with the same spelling form a chain."""
    if "RAISE" in text:
        raise IndexError("off the end")
    if "DIE" in text and os.environ.get("FAKE_DEATH"):
        os.kill(os.getpid(), signal.SIGKILL)
    if "HOLD" in text and (gate := os.environ.get("FAKE_GATE")):
        Path(gate, "held").touch()
        while not Path(gate, "open").exists():
            time.sleep(0.02)
    chains, mentions = {}, []
    for number, found in enumerate(re.finditer(r"[A-Z][a-z]+", text)):
        chain = chains.setdefault(found[0], (len(chains), []))
        link = (chain[1][-1], 0.9, "model") if chain[1] else (None, None, None)
        described = found[0], found[0], "name", "person", "unknown", "singular"
        mentions.append(Mention(number, chain[0], *found.span(), *described, *link))
        chain[1].append(number)
    entities = [Entity(number, name, (), "person", len(ids), ()) for name, (number, ids) in chains.items()]
    queries = (Query("n_it", "it is clear that", 7),)
    its = [ItDecision(*it.span(), "referential", 0.1, queries=queries) for it in re.finditer(r"\bit\b", text)]
    quotations = [Quotation(*said.span(), 0, None, 0.8) for said in re.finditer(r"\btoday\b", text)]
    edits = [Substitution(0, None, it.start, it.end, it.start, it.end, "it", 0.7) for it in its]
    sentences = [tuple(token.span() for token in re.finditer(r"\w+|\S", text))]
    return Resolution(text, text, *map(tuple, (mentions, entities, its, quotations, edits, sentences)))


class FakeSettings(Settings):
    def load_engine(self):
        return FakeEngine({"model": Path(self.model).read_text() if self.model else "first"})


if __name__ == "__main__":
    import fake_engine

    from corefine.cli.main import main
    from corefine.run import settings
    from corefine.serve import crew

    settings.Settings = fake_engine.FakeSettings
    crew._RETRY_SECONDS = 1
    main()
