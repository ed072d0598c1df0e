"""The *I* of a story's narration: one person throughout, unless the text shows that the teller changes."""

from collections import Counter, defaultdict

import numpy as np

from corefine.link.links import Linked
from corefine.numeric.columns import Flags, Ints
from corefine.parse.syntax import Syntax
from corefine.parse.tags import FINITE_TAGS, SUBJECTS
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
    """For each mention, a number for whoever tells its part of the text."""
    syntax = scene.syntax
    is_talk_or_clause = syntax.has_tag(FINITE_TAGS) | (scene.voices.quotation >= 0)
    is_heading = np.bincount(syntax.paragraph) <= _HEADING_TOKENS
    is_heading &= np.bincount(syntax.paragraph, is_talk_or_clause) == 0
    paragraph = syntax.paragraph[scene.head]
    named = _by_headings(scene, narrated, is_heading[paragraph])
    return _by_calls(scene, narrated, np.cumsum(is_heading)[paragraph]) if named is None else named


def _by_headings(scene: Scene, narrated: Flags, in_heading: Flags) -> Ints | None:
    """The chain of the last heading that names its teller, as "Mina's Journal" does; or -1. A heading does
    so if its part says *I* and never tells of that person. None unless two tellers are so named."""
    is_name = narrated & scene.is_person & (scene.form == Form.NAME)
    headings = np.flatnonzero(is_name & in_heading).tolist()
    firsts, tellers = [0], [-1]
    for heading, stop in zip(headings, [*headings[1:], len(narrated)], strict=False):
        part, name = np.arange(heading + 1, stop), set(scene.markables[heading].name[:1])
        is_told = any(
            name.intersection(scene.markables[other].name) for other in part[is_name[part]].tolist()
        )
        if not is_told and (narrated[part] & (scene.form[part] == Form.I)).any():
            firsts.append(heading)
            tellers.append(int(scene.chain[heading]))
    return np.repeat(tellers, np.diff(firsts, append=len(narrated))) if len(set(tellers[1:])) > 1 else None


def _by_calls(scene: Scene, narrated: Flags, chapter: Ints) -> Ints:
    """The *I* who answers to "Clara" in one chapter does not tell a chapter in which Clara acts, or in which
    *I* is a man. Each chapter goes to the latest teller that it does not contradict."""
    is_name, is_self = scene.is_person & (scene.form == Form.NAME), narrated & (scene.form == Form.I)
    is_told = narrated & is_name
    acts = is_told & scene.syntax.has_label(SUBJECTS)[scene.head]
    paragraph = scene.syntax.paragraph[scene.head]
    speaks = paragraph[is_self & np.isin(scene.head, scene.voices.speaker)]
    calls = scene.vocative & is_name & np.isin(paragraph, np.setdiff1d([speaks - 1, speaks + 1], speaks))
    # For each teller, the latest last: the chains of the names that he or she answers to, and tells of.
    tellers: dict[int, tuple[set[int], set[int]]] = {}
    found = np.zeros(len(chapter), dtype=np.int64)
    for part in np.split(np.arange(len(chapter)), np.flatnonzero(np.diff(chapter)) + 1):
        if not is_self[part].any():
            continue
        chains = scene.chain[part]
        names, told = (
            _repeated(chains[calls[part]]) - set(chains[is_told[part]]),
            _repeated(chains[acts[part]]),
        )
        fitting = (
            teller
            for teller, (own, others) in reversed(tellers.items())
            if own.isdisjoint(told)
            and others.isdisjoint(names)
            and not {1, -1} <= set(scene.chain_gender[list(own | names)])
        )
        found[part] = teller = next(fitting, len(tellers))
        own, others = tellers.pop(teller, (set(), set()))
        tellers[teller] = own | names, others | told
    return found


def _repeated(chains: Ints) -> set[int]:
    return {chain for chain, count in Counter(chains.tolist()).items() if count > 1}
