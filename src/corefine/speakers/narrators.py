"""The *I* of a story's narration: one person throughout, or one for each heading that names its teller."""

from collections import defaultdict

import numpy as np

from corefine.link.links import Linked
from corefine.numeric.columns import Flags, Ints
from corefine.parse.syntax import Syntax
from corefine.parse.tags import FINITE_TAGS
from corefine.speakers.regrouping import Regrouping
from corefine.speakers.scene import MAX_TALK_IN_PROSE, Form, Scene
from corefine.voices.layout import Voices

_LEAST_TAGS = 2
_HEADING_TOKENS = 12


def with_narrators(syntax: Syntax, voices: Voices, linked: Linked) -> Linked:
    """A narrator is never narrated as *he*. Nothing changes in a transcript that has lost its labels."""
    tags = (tag for quote in voices.quotes if quote.parent < 0 for tag in (quote.before, quote.after))
    if len({tag.subject for tag in tags if syntax.lowers[tag.subject] == "i"}) < _LEAST_TAGS:
        return linked
    regrouping = Regrouping(syntax, voices, linked)
    scene = regrouping.scene
    narrated = (scene.quotation < 0) & (scene.turn < 0)
    selves = np.flatnonzero(narrated & (scene.form == Form.I))
    if not len(selves) or np.median(scene.talk_around(scene.head[selves])) > MAX_TALK_IN_PROSE:
        return linked
    tellers, chains = _tellers(scene, narrated)[selves], scene.chain[selves]
    # The score is how often the linker itself takes an *I* for the one before.
    score = float(np.sum(chains[1:] == chains[:-1]) + 1) / (len(chains) + 1)
    is_free = scene.count_by_chain(narrated & (scene.form < Form.I)) == 0
    if tellers.min() < tellers.max():
        is_free[:] = False
    counts = np.bincount(chains, minlength=scene.n_chains) * is_free
    groups = defaultdict(
        regrouping.new_group, {int(tellers[0]): int(counts.argmax())} if counts.any() else {}
    )
    for mention, teller in zip(selves.tolist(), tellers.tolist(), strict=True):
        if regrouping.groups[mention] != groups[teller]:
            regrouping.move(mention, groups[teller], score)
    return regrouping.linked()


def _tellers(scene: Scene, narrated: Flags) -> Ints:
    """For each mention, the chain of the last heading that names its teller, as "Mina's Journal" does; or
    -1. A heading does so if its part says *I* and never tells of that person, and it is not the only one."""
    syntax = scene.syntax
    sizes = np.bincount(syntax.paragraph)
    is_heading = (sizes <= _HEADING_TOKENS) & (
        np.bincount(syntax.paragraph, syntax.has_tag(FINITE_TAGS)) == 0
    )
    is_name = narrated & scene.is_person & (scene.form == Form.NAME)
    headings = np.flatnonzero(is_name & is_heading[syntax.paragraph[scene.head]]).tolist()
    firsts, tellers = [0], [-1]
    for heading, stop in zip(headings, [*headings[1:], len(narrated)], strict=False):
        part, name = np.arange(heading + 1, stop), set(scene.markables[heading].name[:1])
        is_told = any(
            name.intersection(scene.markables[other].name) for other in part[is_name[part]].tolist()
        )
        if not is_told and (narrated[part] & (scene.form[part] == Form.I)).any():
            firsts.append(heading)
            tellers.append(int(scene.chain[heading]))
    if len(set(tellers[1:])) < 2:
        return np.full(len(narrated), -1)
    return np.repeat(tellers, np.diff(firsts, append=len(narrated)))
