"""The chains that may speak each speech."""

import numpy as np
from numpy.typing import NDArray

from corefine.lexicon.word_lists import word_set
from corefine.numeric.columns import Flags, Ints, expand_ranges
from corefine.speakers.scene import Form, Scene
from corefine.voices.tags import hearer_of

STEP_NAMES = ("before", "here", "after")
_MENTIONS_BEFORE, _MENTIONS_AFTER = 14, 6
_TAGS_AROUND, _CALLS_AROUND = 5, 3
_SELVES = word_set("myself himself herself itself yourself themselves")
_THINKS = word_set("think wonder reflect muse ponder")


class Options:
    """Pairs of a speech and a chain, sorted by both. A speech has a bounded number, so time is linear."""

    def __init__(self, scene: Scene) -> None:
        self.scene, syntax, speeches = scene, scene.syntax, scene.speeches
        self.tag = scene.mention_at[speeches.subject]
        """The mention that is the subject of each speech's tag, or -1."""
        self.tag_chain = scene.chain_at[speeches.subject]
        self.tag_form = np.append(scene.form, 0)[self.tag]
        hearer, says_so = np.array(
            [
                hearer_of(syntax, *tag)
                for tag in zip(speeches.verb.tolist(), speeches.subject.tolist(), strict=True)
            ]
        ).T
        is_self = syntax.has_word(_SELVES)[hearer]
        self.to_self = (is_self & (says_so > 0)) | syntax.has_lemma(_THINKS)[speeches.verb]
        """The tag says that the speech is meant for nobody else."""
        hearer = scene.mention_at[hearer]
        self.hearer = np.where(scene.may_talk[hearer] & ~is_self, hearer, -1)
        """The mention that each speech's tag turns to, or -1."""
        self.is_told = (self.hearer >= 0) & (says_so > 0)
        talks = scene.is_person & (scene.form < Form.THEY) & ~scene.follows_speech
        talks &= ~np.isin(scene.head, [turn.head for turn in scene.voices.turns])
        talks[self.tag[self.tag >= 0]] = True
        talks[self.hearer[self.is_told]] = True
        self.talkers = np.flatnonzero(talks)
        proposals = (self._narrated(), self._tagged(), self._called())
        self.keys = np.unique(np.concatenate([self._key(*pairs) for pairs in proposals]))
        self.speech, self.chain = np.divmod(self.keys, scene.n_chains)
        self.around = speeches.neighbours(np.arange(-1, 2))[:, self.speech]
        """For each pair, the speeches that STEP_NAMES names."""

    def _key(self, speech: Ints, chain: Ints) -> Ints:
        return speech * self.scene.n_chains + chain

    def _narrated(self) -> tuple[Ints, Ints]:
        scene, speeches, size = self.scene, self.scene.speeches, self.scene.syntax.size
        places = scene.quotation[self.talkers] * size + scene.head[self.talkers]
        talkers, frame = self.talkers[places.argsort()], speeches.frame * size
        low, middle, high = np.sort(places).searchsorted([frame, frame + speeches.first, frame + size])
        owner, near = expand_ranges(
            np.maximum(middle - _MENTIONS_BEFORE, low), np.minimum(middle + _MENTIONS_AFTER, high)
        )
        return owner, scene.chain[talkers[near]]

    def _tagged(self) -> tuple[Ints, Ints]:
        tagged = np.flatnonzero(self.tag >= 0)
        return self._nearest(tagged, self.tag_chain[tagged], _TAGS_AROUND)

    def _called(self) -> tuple[Ints, Ints]:
        scene = self.scene
        calls = np.flatnonzero(scene.vocative & (scene.form == Form.NAME) & (scene.in_speech >= 0))
        calls = calls[scene.in_speech[calls].argsort(kind="stable")]
        return self._nearest(scene.in_speech[calls], scene.chain[calls], _CALLS_AROUND)

    def _nearest(self, speeches: Ints, chains: Ints, reach: int) -> tuple[Ints, Ints]:
        middle = speeches.searchsorted(np.arange(self.scene.speeches.size))
        owner, near = expand_ranges(np.maximum(middle - reach, 0), np.minimum(middle + reach, len(speeches)))
        return owner, chains[near]

    def mentions(self, pairs: Ints) -> Ints:
        """The speech's tag if it is in the pair's chain, or else a mention that will stay in that chain."""
        scene, speech, chain = self.scene, self.speech[pairs], self.chain[pairs]
        steady = np.full(scene.n_chains, -1)
        steady[scene.chain] = np.arange(len(scene.chain))
        stays = ~scene.follows_speech
        for flags in (stays, stays & (scene.form != Form.HE) & (scene.form != Form.SHE)):
            steady[scene.chain[flags]] = np.flatnonzero(flags)
        return np.where(self.tag_chain[speech] == chain, self.tag[speech], steady[chain])

    def at(self, values: NDArray, speeches: Ints) -> NDArray:
        """The value of each pair's chain at other speeches, or 0."""
        wanted = self._key(speeches, self.chain)
        found = np.minimum(self.keys.searchsorted(wanted), len(self.keys) - 1)
        return values[found] * (self.keys[found] == wanted)

    def count_around(self, flags: Flags) -> Ints:
        """How many flagged mentions of each pair's chain stand in each speech around it; 2 at most."""
        flags = flags & (self.scene.in_speech >= 0)
        keys = np.sort(self._key(self.scene.in_speech[flags], self.scene.chain[flags]))
        wanted = self._key(self.around, self.chain)
        return np.minimum(keys.searchsorted(wanted, "right") - keys.searchsorted(wanted), 2)
