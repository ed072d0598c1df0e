"""The evidence on who speaks. Counts and distances are capped, so that a book looks like an excerpt."""

from dataclasses import dataclass

import numpy as np

from corefine.lexicon.word_lists import word_set
from corefine.numeric.columns import Doubles, Features, Ints, running_total
from corefine.parse.tags import SUBJECTS
from corefine.speakers.options import STEP_NAMES, Options
from corefine.speakers.scene import Form
from corefine.voices.tags import TAG_VERBS

_NAMED_TAG, _TAG, _LOOSE_TAG, _ANSWERS = 6.0, 2.0, 1.0, 1.5
_FAR = 300
_SIDES = ("back", "ahead")


@dataclass(frozen=True, slots=True)
class Evidence:
    setting: Features
    """For each speech."""
    features: Features
    """For each option."""
    prior: Doubles
    """What the trees add to. A tag that names its speaker all but settles the matter."""


def gather_evidence(options: Options) -> Evidence:
    setting = _setting(options)
    features = {name: values[options.speech] for name, values in setting.items()}
    features |= _chains(options) | _tags(options) | _narration(options) | _words(options)
    form = options.tag_form
    is_named = (form == Form.NAME) | (form == Form.I) | ((form == Form.NOUN) & ~setting["tag_supposes"])
    weight = np.select([options.tag < 0, ~setting["tag_speaks"], is_named], [0, _LOOSE_TAG, _NAMED_TAG], _TAG)
    prior = weight[options.speech] * np.where(features["tagged_here"], 1, -1)
    return Evidence(setting, features, prior + _ANSWERS * features["told_before"])


def _setting(options: Options) -> Features:
    scene, syntax, speeches = options.scene, options.scene.syntax, options.scene.speeches
    first, stop, paragraph = speeches.first, speeches.stop, syntax.paragraph
    before, after = speeches.neighbours(np.array([-1, 1]))
    talk = running_total(syntax.has_word(word_set("you your ? !")))
    chatty, numbers = running_total(talk[stop] > talk[first]), np.arange(speeches.size)
    low, high = np.maximum(numbers - 6, 0), np.minimum(numbers + 7, speeches.size)
    leaders = [syntax.words[token - 1] for token in first.tolist()]
    embedded = np.array([2 * word.isalnum() + (word == ",") for word in leaders])
    gap = np.where(before < 0, _FAR, np.minimum(first - stop[before], _FAR))
    breaks = np.where(before < 0, 4, np.minimum(paragraph[first] - paragraph[stop[before] - 1], 4))
    # Where paragraphs are crowded they tell nothing, which the trees see as -1.
    breaks[speeches.crowded] = -1
    setting = {
        "tag_form": options.tag_form,
        "tag_form_before": np.append(options.tag_form, -2)[before],
        "tag_speaks": syntax.has_lemma(TAG_VERBS)[speeches.verb]
        | (speeches.is_bound & scene.may_talk[options.tag]),
        "tag_supposes": syntax.has_tag("VB VBG VBP")[speeches.verb],
        "tag_leads": (speeches.verb >= 0) & (speeches.verb < first),
        "resumes": speeches.resumes,
        "embedded": embedded * (paragraph[first - 1] == paragraph[first]),
        "dialogue": np.round(4 * (chatty[high] - chatty[low]) / (high - low)),
        "talk_around": scene.talk_around(first),
    }
    for name, values in (("gap", gap), ("breaks", breaks)):
        padded = np.append(values, -2)
        setting |= {name: values, f"{name}_before": padded[before], f"{name}_after": padded[after]}
    return setting


def _chains(options: Options) -> Features:
    scene, chain = options.scene, options.chain
    tags = np.bincount(options.tag_chain[options.tag >= 0], minlength=scene.n_chains)
    tag_gender = 1 * (options.tag_form == Form.HE) - (options.tag_form == Form.SHE)
    return {
        "chain_size": np.minimum(scene.count_by_chain(~scene.follows_speech), 20)[chain],
        "chain_tags": np.minimum(tags, 4)[chain],
        "named": scene.count_by_chain(scene.form == Form.NAME)[chain] > 0,
        "described": scene.count_by_chain(~scene.follows_speech & (scene.form <= Form.NOUN))[chain] > 0,
        "narrator": scene.count_by_chain((scene.form == Form.I) & (scene.quotation < 0))[chain] > 0,
        "tag_gender": scene.chain_gender[chain] * tag_gender[options.speech],
    }


def _tags(options: Options) -> Features:
    hearer = np.append(options.scene.chain, -1)[np.append(options.hearer, -1)]
    features: Features = {
        "tagged_here": options.tag_chain[options.speech] == options.chain,
        "told_here": hearer[options.speech] == options.chain,
        "told_before": hearer[options.around[0]] == options.chain,
    }
    tagged = np.flatnonzero(options.tag >= 0)
    nearest = _around(options.tag_chain[tagged], tagged, options.chain, options.speech, len(options.tag))
    for side, other in zip(_SIDES, np.append(tagged, -1)[nearest], strict=True):
        features[f"tagged_{side}"] = np.where(other < 0, 13, np.minimum(np.abs(other - options.speech), 12))
    return features


def _narration(options: Options) -> Features:
    """How far off the chain's nearest mention and nearest subject are, on each side of the speech."""
    scene, syntax, speeches = options.scene, options.scene.syntax, options.scene.speeches
    first, stop = speeches.first[options.speech], speeches.stop[options.speech]
    wanted = (speeches.frame[options.speech] + 1) * scene.n_chains + options.chain
    subjects = options.talkers[syntax.has_label(SUBJECTS)[scene.head[options.talkers]]]
    measures = {"words": (running_total(scene.voices.quotation < 0), _FAR), "sentences": (syntax.sentence, 6)}
    features: Features = {}
    for kind, mentions in (("mention", options.talkers), ("subject", subjects)):
        heads = scene.head[mentions]
        groups = (scene.quotation[mentions] + 1) * scene.n_chains + scene.chain[mentions]
        tokens = np.append(heads, -1)[_around(groups, heads, wanted, first, syntax.size)]
        edges = np.stack([first, np.minimum(stop - 1, tokens[1])])
        for name, (place, cap) in measures.items():
            both = np.where(tokens < 0, cap, np.minimum(np.abs(place[tokens] - place[edges]), cap))
            features |= {f"{kind}_{name}_{side}": row for side, row in zip(_SIDES, both, strict=True)}
    return features


def _words(options: Options) -> Features:
    """What the speeches say of the chain, and where the linker put their *I* and *you*."""
    scene = options.scene
    features: Features = {
        "spoken_of": options.count_around(~scene.vocative & (scene.form < Form.I))[1],
        "linked_i": options.count_around(scene.form == Form.I)[1],
    }
    for kind, flags in (("called", scene.vocative), ("linked_you", scene.form == Form.YOU)):
        counts = options.count_around(flags)
        features |= {f"{kind}_{name}": row for name, row in zip(STEP_NAMES, counts, strict=True)}
    return features


def _around(groups: Ints, places: Ints, wanted: Ints, at: Ints, size: int) -> Ints:
    """Two rows: the last event before `at` in the wanted group, and the first after it; else -1."""
    keys, targets = groups * size + places, wanted * size + at
    order = keys.argsort()
    found = np.append(order, -1)[
        [keys[order].searchsorted(targets) - 1, keys[order].searchsorted(targets, "right")]
    ]
    return np.where(np.append(groups, -1)[found] == wanted, found, -1)
