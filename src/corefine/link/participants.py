"""Once the chains are drawn, give each turn and quotation its speaker, and let *I* and *you* follow."""

from dataclasses import replace

from corefine.link.links import Linked
from corefine.link.quotation_links import link_quotations, with_narrator
from corefine.link.turn_links import link_turns
from corefine.parse.syntax import Syntax
from corefine.speakers.model import SpeakerModel, load_speaker_model
from corefine.speakers.speech import read_speech


def with_speakers(syntax: Syntax, linked: Linked, model: SpeakerModel | None = None) -> Linked:
    """Turns come first, since a quotation within one may be tagged "I said"."""
    speech = read_speech(syntax)
    if speech.turns:
        linked = link_turns(syntax, linked)
    if speech.quotes and linked.markables:
        linked = link_quotations(syntax, with_narrator(syntax, linked), model or load_speaker_model())
    return replace(linked, utterances=tuple(sorted(linked.utterances, key=lambda u: (u.first, -u.stop))))
