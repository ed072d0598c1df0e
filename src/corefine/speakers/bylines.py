"""A byline names a text's author, who need not be the *I* that tells it."""

import re

import numpy as np

from corefine.link.links import Linked
from corefine.parse.syntax import Syntax
from corefine.speakers.regrouping import Regrouping
from corefine.speakers.scene import Form
from corefine.voices.layout import Voices

_BYLINE = re.compile(
    r"^(?:[^\n.?!]{0,80}?[\s,(*_])??(?:[Bb]y:?|BY:?|Author:) +([A-Z][^\n?!]{0,60})$", re.MULTILINE
)
_OPENING_CHARS = 400


def without_byline(syntax: Syntax, voices: Voices, linked: Linked) -> Linked:
    """The author's name leaves the chain of the narrator, unless the story itself uses that name."""
    text = syntax.parsed.text
    byline = _BYLINE.search(text, 0, text.rfind("\n", 0, _OPENING_CHARS))
    if (
        not byline
        or not linked.markables
        or (byline[1].rstrip().endswith(".") and byline.start(1) - byline.start() > 12)
    ):
        return linked
    first, stop = syntax.parsed.tokens_at(*byline.span(1))
    regrouping = Regrouping(syntax, voices, linked)
    scene = regrouping.scene
    narrates = (scene.form == Form.I) & (scene.quotation < 0) & (scene.turn < 0)
    authors = np.flatnonzero((scene.head >= first) & (scene.head < stop) & (scene.form == Form.NAME))
    for author in authors[scene.count_by_chain(narrates)[scene.chain[authors]] > 0].tolist():
        words = set(scene.markables[author].name)
        members = np.flatnonzero(scene.chain == scene.chain[author]).tolist()
        namesakes = [mention for mention in members if words & set(scene.markables[mention].name)]
        if not (scene.quotation[namesakes] >= 0).any():
            for mention in members:
                if mention in namesakes or scene.form[mention] in (Form.HE, Form.SHE):
                    regrouping.set_apart(mention, author)
    return regrouping.linked()
