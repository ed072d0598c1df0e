"""Once the chains are drawn, give each turn and quotation its speaker, and let *I* and *you* follow."""

from dataclasses import replace

from corefine.link.links import Linked
from corefine.parse.syntax import Syntax
from corefine.speakers.bylines import without_byline
from corefine.speakers.model import SpeakerModel, load_speaker_model
from corefine.speakers.narrators import with_narrators
from corefine.speakers.parties import link_parties
from corefine.speakers.quotation_links import link_quotations
from corefine.speakers.turn_links import link_turns
from corefine.voices.layout import Voices


def with_speakers(
    syntax: Syntax, voices: Voices, linked: Linked, model: SpeakerModel | None = None
) -> Linked:
    """Turns come first, since a quotation within one may be tagged "I said"."""
    linked = link_parties(syntax, voices, without_byline(syntax, voices, linked))
    if voices.turns:
        linked = link_turns(syntax, voices, linked)
    if voices.quotes and linked.markables:
        linked = link_quotations(
            syntax, voices, with_narrators(syntax, voices, linked), model or load_speaker_model()
        )
    return replace(linked, utterances=tuple(sorted(linked.utterances, key=lambda u: (u.first, -u.stop))))
