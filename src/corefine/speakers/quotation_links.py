"""Within a quotation, *I* is its speaker, and *you* and a vocative its addressee."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from corefine.link.links import Linked, Utterance
from corefine.numeric.columns import Doubles, best_of_groups
from corefine.parse.syntax import Syntax
from corefine.speakers.evidence import gather_evidence
from corefine.speakers.generic_you import means_hearer
from corefine.speakers.model import SpeakerModel
from corefine.speakers.options import Options
from corefine.speakers.regrouping import Regrouping
from corefine.speakers.scene import MAX_TALK_IN_PROSE, Form
from corefine.voices.layout import Voices

_LEAST_FOR_SPEAKER = 0.25
_LEAST_FOR_ADDRESSEE = 0.3


class _Choice(NamedTuple):
    mention: int
    probability: float


def link_quotations(syntax: Syntax, voices: Voices, linked: Linked, model: SpeakerModel) -> Linked:
    regrouping = Regrouping(syntax, voices, linked)
    scene = regrouping.scene
    speakers, addressees = _choose(Options(scene), model)
    _place_participants(regrouping, speakers, addressees)
    _name_narrator(regrouping, addressees)
    utterances = []
    for quote, speech in zip(scene.voices.quotes, scene.speeches.of_quote.tolist(), strict=False):
        (by, by_chance), (to, to_chance) = (
            found.get(speech, (None, None)) for found in (speakers, addressees)
        )
        utterances.append(Utterance(quote.first, quote.stop, by, to, by_chance, to_chance, False))
    return replace(regrouping.linked(), utterances=(*linked.utterances, *utterances))


def _place_participants(
    regrouping: Regrouping, speakers: dict[int, _Choice], addressees: dict[int, _Choice]
) -> None:
    scene = regrouping.scene
    yous = np.flatnonzero(scene.follows_speech & (scene.form == Form.YOU))
    chances = dict(zip(yous.tolist(), means_hearer(scene, yous), strict=True))
    mentions = np.flatnonzero(scene.follows_speech)
    # Outer speeches go first: the tag of an inner one may be their *I*.
    for mention in mentions[scene.in_speech[mentions].argsort(kind="stable")].tolist():
        speech, is_speaker = int(scene.in_speech[mention]), bool(scene.form[mention] == Form.I)
        chosen, chance = (speakers if is_speaker else addressees).get(speech), chances.get(mention, 1.0)
        if not chance:
            regrouping.set_apart(mention, ("anyone", speech))
        elif chosen:
            regrouping.move(mention, regrouping.groups[chosen.mention], chance * chosen.probability)
        else:
            regrouping.set_apart(mention, ("speaker" if is_speaker else "hearer", speech))


def _name_narrator(regrouping: Regrouping, addressees: dict[int, _Choice]) -> None:
    """A narrator who has no name takes the one that is most used to call him or her, if most calls by that
    name go to the narrator and the narration never tells of its bearer."""
    scene = regrouping.scene
    is_name, narrated = scene.form == Form.NAME, scene.quotation < 0
    is_nameless = (scene.count_by_chain(narrated & (scene.form == Form.I)) > 0) & (
        scene.count_by_chain(is_name) == 0
    )
    calls = scene.vocative & is_name & (scene.count_by_chain(narrated) == 0)[scene.chain]
    chances = defaultdict(list)
    for call in np.flatnonzero(calls).tolist():
        if (to := addressees.get(int(scene.in_speech[call]))) and is_nameless[scene.chain[to.mention]]:
            chances[scene.chain[call], scene.chain[to.mention]].append(to.probability)
    if not chances:
        return
    called, narrator = max(chances, key=lambda pair: sum(chances[pair]))
    if (score := sum(chances[called, narrator]) / scene.count_by_chain(calls)[called]) > 0.5:
        for mention in np.flatnonzero((scene.chain == called) & ~scene.follows_speech).tolist():
            regrouping.move(mention, int(narrator), float(score))


def _choose(options: Options, model: SpeakerModel) -> tuple[dict[int, _Choice], dict[int, _Choice]]:
    """The speaker and the addressee of each speech that has a likely one."""
    if not len(options.keys):
        return {}, {}
    evidence = gather_evidence(options)
    beliefs = model.speakers(options, evidence)
    speaks, hears = beliefs.speaks, model.addressees(options, evidence, beliefs)
    hears[best_of_groups(speaks, options.speech)] = 0
    if not options.scene.voices.turns and np.median(evidence.setting["talk_around"]) > MAX_TALK_IN_PROSE:
        # Talk without labels is by unknown people, so only a third-person tag can give a speech a name.
        named, features = evidence.features["named"], evidence.features
        speaks[named & ~(features["tagged_here"] & (features["tag_form"] < Form.I))] = 0
        hears[named & ~features["told_here"]] = 0
    return _best(options, speaks, _LEAST_FOR_SPEAKER), _best(options, hears, _LEAST_FOR_ADDRESSEE)


def _best(options: Options, probability: Doubles, least: float) -> dict[int, _Choice]:
    best = best_of_groups(probability, options.speech)
    best = best[probability[best] >= least]
    choices = map(_Choice, options.mentions(best).tolist(), probability[best].tolist())
    return dict(zip(options.speech[best].tolist(), choices, strict=True))
