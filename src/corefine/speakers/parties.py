"""A contract's defined *we* and *you* are its parties."""

from bisect import bisect_right
from dataclasses import replace

import numpy as np

from corefine.lexicon.word_lists import word_set
from corefine.link.links import Link, Linked
from corefine.numeric.columns import Flags
from corefine.parse.syntax import Syntax
from corefine.speakers.label_mentions import with_nameplates
from corefine.speakers.regrouping import Regrouping
from corefine.speakers.scene import Form
from corefine.voices.definitions import find_definitions
from corefine.voices.layout import Voices
from corefine.voices.nameplates import nameplate
from corefine.voices.sureness import Sign


def link_parties(syntax: Syntax, voices: Voices, linked: Linked) -> Linked:
    """A definition holds throughout its text or message, and a second one from where it stands."""
    definitions, chance = list(find_definitions(syntax.parsed.text)), Sign.DEFINITION.chance
    spans = sorted({definition.party for definition in definitions if definition.party})
    plates = {span: plate for span in spans if (plate := nameplate(syntax, span, 0, chance))}
    if not plates:
        return linked
    linked, labels = with_nameplates(syntax, list(plates.values()), [], linked, are_people=False)
    mention_of = dict(zip(plates, labels, strict=True))
    regrouping = Regrouping(syntax, voices, linked)
    scene, party_of = regrouping.scene, {}
    is_free = (scene.quotation < 0) & ~_means_both(syntax)[scene.head]
    for family, form in (("we", Form.WE), ("you", Form.YOU)):
        own = [definition for definition in definitions if definition.family == family]
        for mention in np.flatnonzero(is_free & (scene.form == form)).tolist() if own else ():
            place = bisect_right(
                own, syntax.parsed.starts[scene.head[mention]], key=lambda found: found.start
            )
            span = own[max(place - 1, 0)].party
            if span in mention_of and scene.turn[mention] == scene.turn[mention_of[span]]:
                party_of[mention] = mention_of[span]
    # The linker may have joined the two sides, or put a *we* with a party that it is not.
    for mention in np.flatnonzero(np.isin(scene.form, (Form.WE, Form.YOU))).tolist():
        if mention in party_of:
            regrouping.move(mention, regrouping.groups[party_of[mention]], chance)
        elif scene.quotation[mention] < 0 and scene.chain[mention] in scene.chain[labels]:
            regrouping.set_apart(mention, (scene.chain[mention], scene.form[mention]))
    linked = regrouping.linked()
    links = list(linked.links)
    for mention, party in party_of.items():
        if party < mention:
            links[mention] = Link(party, chance, "definition")
    return replace(linked, links=links)


def _means_both(syntax: Syntax) -> Flags:
    """As in "between us", "either of us" and "we both"; but not in "between us and you"."""

    def word(distance: int, words: str) -> Flags:
        return np.roll(syntax.has_word(word_set(words)), -distance)

    between = word(-1, "between") & ~word(1, "and") & ~word(-2, "you")
    part = word(-2, "both each either neither one any") & word(-1, "of")
    return (word(0, "us") & (between | part)) | word(1, "both each")
