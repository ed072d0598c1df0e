"""Place what an annotation says of speakers on the chains that the linker really draws."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property

import numpy as np
from speakers.material import NOBODY, UNKNOWN, SpokenText

from corefine.link.analysis import Analysis
from corefine.link.links import Linked
from corefine.numeric.columns import Flags, Ints, best_of_groups
from corefine.parse.syntax import Syntax
from corefine.source import Span
from corefine.speakers.evidence import Evidence, gather_evidence
from corefine.speakers.narrators import with_narrators
from corefine.speakers.options import Options
from corefine.speakers.scene import Form, Scene
from corefine.train.alignment import GoldMention, place_clusters
from corefine.train.calibration import Marked
from corefine.train.labels import gold_clusters
from corefine.voices.layout import Voices

_VOTES_OF_NAME = 10
_NEAR_TOKENS = 60


class Lesson:
    """People are the annotation's clusters."""

    def __init__(self, gold: SpokenText, syntax: Syntax, voices: Voices, linked: Linked) -> None:
        linked = with_narrators(syntax, voices, linked)
        self.source = gold.source
        self.scene = Scene(syntax, voices, linked.markables, np.array(linked.chain_numbers()))
        self.cluster = gold_clusters(linked.markables, place_clusters(syntax, gold.clusters))
        self._gold = gold
        people = {*gold.speakers.values(), *self.cluster[self.scene.form <= Form.I].tolist()} - {UNKNOWN}
        self._is_somebody = np.isin(self.cluster, list(people))
        """False for a generic *you*, whose cluster holds no noun and no *I*."""

    @property
    def has_options(self) -> bool:
        return bool(self.scene.voices.quotes) and len(self.options.keys) > 0

    @cached_property
    def options(self) -> Options:
        return Options(self.scene)

    @cached_property
    def evidence(self) -> Evidence:
        return gather_evidence(self.options)

    @cached_property
    def speakers(self) -> Ints:
        """Where the annotation names none, a speech's own *I* or its tag shows the speaker."""
        tagged = np.append(self.cluster, UNKNOWN)[self.options.tag]
        shown = self._commonest(self.scene.form == Form.I)
        return _first_known(self._annotated(self._gold.speakers), shown, tagged)

    @cached_property
    def addressees(self) -> Ints:
        """Where the annotation names none, a speech's *you*, its tag or its place shows the addressee."""
        scene, options = self.scene, self.options
        meant = self._commonest(((scene.form == Form.YOU) | scene.vocative) & self._is_somebody)
        yous = scene.in_speech[scene.follows_speech & (scene.form == Form.YOU)]
        told = np.where(options.is_told, np.append(self.cluster, UNKNOWN)[options.hearer], UNKNOWN)
        to_anyone = np.where(np.bincount(yous, minlength=len(meant)) > 0, NOBODY, UNKNOWN)
        to_self = np.where(options.to_self, NOBODY, UNKNOWN)
        # Those whom a report quotes in turn do not speak to each other.
        placed = self._partners() if self._gold.is_story else np.full(len(meant), NOBODY)
        found = _first_known(self._annotated(self._gold.addressees), to_self, meant, told, to_anyone, placed)
        return np.where((found >= 0) & (found == self.speakers), NOBODY, found)

    def _partners(self) -> Ints:
        """The one other person who speaks close before or after each speech, if there is just one."""
        speeches, speakers = self.scene.speeches, self.speakers
        before, after = speeches.neighbours(np.array([-1, 1]))
        is_near = [
            (before >= 0) & (speeches.first - speeches.stop[before] < _NEAR_TOKENS),
            (after >= 0) & (speeches.first[after] - speeches.stop < _NEAR_TOKENS),
        ]
        last, following = (
            np.where(near & (speakers[other] != speakers), speakers[other], UNKNOWN)
            for near, other in zip(is_near, (before, after), strict=True)
        )
        agree = (last == following) | (np.minimum(last, following) == UNKNOWN)
        return np.where(agree & (speakers >= 0), np.maximum(last, following), UNKNOWN)

    def _annotated(self, people: Mapping[Span, int]) -> Ints:
        syntax, speeches = self.scene.syntax, self.scene.speeches
        at = np.full(syntax.size + 1, UNKNOWN)
        for span, cluster in people.items():
            at[slice(*syntax.parsed.tokens_at(*span))] = cluster
        return np.where(speeches.frame < 0, at[speeches.first + 1], UNKNOWN)

    def _commonest(self, flags: Flags) -> Ints:
        found, in_speech = np.full(self.scene.speeches.size, UNKNOWN), self.scene.in_speech
        flags = flags & (in_speech >= 0) & (self.cluster >= 0)
        votes = Counter(zip(in_speech[flags].tolist(), self.cluster[flags].tolist(), strict=True))
        for (speech, cluster), _ in reversed(votes.most_common()):
            found[speech] = cluster
        return found

    def right(self, truth: Ints) -> Flags:
        """For each speech, the option that is most fully the true person. A chain is the person to whom most
        of its names, or else of its mentions, belong."""
        scene, options = self.scene, self.options
        votes: defaultdict[int, Counter[int]] = defaultdict(Counter)
        for mention in np.flatnonzero(~scene.follows_speech & (self.cluster >= 0)).tolist():
            weight = _VOTES_OF_NAME if scene.form[mention] == Form.NAME else 1
            votes[int(scene.chain[mention])][int(self.cluster[mention])] += weight
        person, fullness = np.full((2, scene.n_chains), UNKNOWN)
        for chain, count in votes.items():
            [(person[chain], fullness[chain])] = count.most_common(1)
        wanted, tag = truth[options.speech], options.tag[options.speech]
        merit = np.where(person[options.chain] == wanted, fullness[options.chain], 0.0)
        # A true tag beats all if it has a noun, and else is the last resort.
        is_true_tag = (options.tag_chain[options.speech] == options.chain) & (self.cluster[tag] == wanted)
        merit += is_true_tag * np.where(np.isin(scene.form[tag], (Form.HE, Form.SHE)), 0.5, scene.syntax.size)
        right = np.zeros(len(merit), dtype=bool)
        right[best_of_groups(merit, options.speech)] = True
        return right & (merit > 0) & (wanted >= 0)


def _first_known(*answers: Ints) -> Ints:
    return np.select([answer != UNKNOWN for answer in answers], answers, UNKNOWN)


def marked_transcript(gold: SpokenText, analysis: Analysis, linked: Linked) -> Marked:
    """The label of a turn is a mention of its speaker."""
    syntax, starts = analysis.syntax, {start: speaker for (start, _), speaker in gold.speakers.items()}
    mentions = place_clusters(syntax, gold.clusters)
    for plate in analysis.voices.nameplates:
        _, end = syntax.parsed.offsets(plate.first, plate.stop)
        if (speaker := starts.get(end + len(": "))) is not None:
            mentions.append(GoldMention(plate.first, plate.stop, plate.head, False, speaker))
    return analysis, linked, mentions
