"""The evidence on who speaks. Counts and distances are capped, so that a book looks like an excerpt."""

from dataclasses import dataclass

import numpy as np

from corefine.lexicon.word_lists import word_set
from corefine.numeric.columns import Doubles, Features, Ints, running_total
from corefine.parse.syntax import Syntax
from corefine.parse.tags import SUBJECTS
from corefine.speakers.options import STEP_NAMES, Options
from corefine.speakers.scene import Form
from corefine.voices.tags import TAG_VERBS

_NAMED_TAG, _TAG = 12.0, 4.0
_FAR = 300
_SIDES = ("back", "ahead")
_REPLIES = word_set("reply answer respond rejoin return retort agree assent interrupt")
_GOES_ON = word_set("continue add resume pursue repeat go conclude")
_ANSWER_WORDS = word_set("yes no oh ah well why nay ay aye indeed certainly nonsense")
_JOINING_WORDS = word_set("and but for so besides")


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
    is_named = (options.tag_form <= Form.NOUN) | (options.tag_form == Form.I)
    weight = np.where(setting["tag_speaks"], np.where(is_named, _NAMED_TAG, _TAG), _TAG / 2) * (
        options.tag >= 0
    )
    return Evidence(setting, features, weight[options.speech] * (features["tagged_here"] - 0.5))


def _setting(options: Options) -> Features:
    syntax, speeches = options.scene.syntax, options.scene.speeches
    first, stop, paragraph = speeches.first, speeches.stop, syntax.paragraph
    before, after = speeches.neighbours(np.array([-1, 1]))
    talk = running_total(syntax.has_word(word_set("you your ? !")))
    chatty, numbers = running_total(talk[stop] > talk[first]), np.arange(speeches.size)
    low, high = np.maximum(numbers - 6, 0), np.minimum(numbers + 7, speeches.size)
    verbs = [syntax.lemmas[verb] for verb in speeches.verb.tolist()]
    openings = [syntax.lowers[token + 1] for token in first.tolist()]
    in_sentence = np.array([syntax.words[token - 1].isalnum() for token in first.tolist()])
    lead = np.minimum(first - syntax.parsed.paragraph_starts[paragraph[first]], 50)
    breaks = np.where(before < 0, 4, np.minimum(paragraph[first] - paragraph[stop[before] - 1], 4))
    shared = {
        "tag_form": options.tag_form,
        "verb_kind": np.array([(verb in _REPLIES) - (verb in _GOES_ON) for verb in verbs]),
        "resumes": speeches.resumes,
        "gap": np.where(before < 0, _FAR, np.minimum(first - stop[before], _FAR)),
        # Where paragraphs are crowded they tell nothing, which the trees see as -1.
        "breaks": np.where(speeches.crowded, -1, breaks),
        "asks": np.array([syntax.words[token - 2] == "?" for token in stop.tolist()]),
        "in_sentence": in_sentence & (lead > 0),
    }
    return shared | {
        **{f"{name}_before": np.where(before < 0, -2, values[before]) for name, values in shared.items()},
        **{
            f"{name}_after": np.where(after < 0, -2, shared[name][after])
            for name in ("resumes", "gap", "breaks")
        },
        "tag_speaks": np.array([verb in TAG_VERBS for verb in verbs]),
        "tag_leads": (speeches.verb >= 0) & (speeches.verb < first),
        "opening": np.array([(word in _ANSWER_WORDS) - (word in _JOINING_WORDS) for word in openings]),
        "length": np.minimum(stop - first, 100),
        "nested": speeches.frame >= 0,
        "lead": np.where(speeches.crowded, -1, lead),
        "dialogue": np.round(4 * (chatty[high] - chatty[low]) / (high - low)),
    }


def _chains(options: Options) -> Features:
    scene, chain = options.scene, options.chain
    tags = np.bincount(options.tag_chain[options.tag >= 0], minlength=scene.n_chains)
    named = scene.count_by_chain(scene.form == Form.NAME) > 0
    is_told = scene.count_by_chain(~scene.follows_speech & (scene.form <= Form.NOUN)) > 0
    tag_gender = 1 * (options.tag_form == Form.HE) - (options.tag_form == Form.SHE)
    return {
        "chain_size": np.minimum(scene.count_by_chain(~scene.follows_speech), 20)[chain],
        "chain_tags": np.minimum(tags, 4)[chain],
        "named": named[chain],
        "described": is_told[chain],
        "tag_described": (is_told[options.tag_chain] | (options.tag < 0))[options.speech],
        "narrator": scene.count_by_chain((scene.form == Form.I) & (scene.quotation < 0))[chain] > 0,
        "tag_gender": scene.chain_gender[chain] * tag_gender[options.speech],
    }


def _tags(options: Options) -> Features:
    scene, speeches = options.scene, options.scene.speeches
    hearer = scene.chain_at[[_hearer(scene.syntax, verb) for verb in speeches.verb.tolist()]]
    features: Features = {}
    for kind, chains in (("tagged", options.tag_chain), ("told", hearer)):
        matches = (chains[options.around] == options.chain) & (options.around >= 0)
        features |= {f"{kind}_{name}": row for name, row in zip(STEP_NAMES, matches, strict=True)}
    tagged = np.flatnonzero(options.tag >= 0)
    nearest = _around(options.tag_chain[tagged], tagged, options.chain, options.speech, speeches.size)
    for side, other in zip(_SIDES, np.append(tagged, -1)[nearest], strict=True):
        features[f"tagged_{side}"] = np.where(other < 0, 13, np.minimum(np.abs(other - options.speech), 12))
    return features


def _narration(options: Options) -> Features:
    """The chain's nearest mention and nearest subject on each side, in the text around the speech."""
    scene, syntax, speeches = options.scene, options.scene.syntax, options.scene.speeches
    first, stop = speeches.first[options.speech], speeches.stop[options.speech]
    crowded = speeches.crowded[options.speech]
    wanted = (speeches.frame[options.speech] + 1) * scene.n_chains + options.chain
    subjects = options.talkers[syntax.has_label(SUBJECTS)[scene.head[options.talkers]]]
    is_tag = np.zeros(syntax.size + 1, dtype=bool)
    is_tag[scene.head[options.tag[options.tag >= 0]]] = True
    narrated = running_total(scene.voices.quotation < 0)
    is_main, speaks = syntax.has_label("ROOT"), syntax.has_lemma(TAG_VERBS)
    places = np.arange(len(first)) - options.speech.searchsorted(options.speech)
    features: Features = {}
    for kind, mentions in (("mention", options.talkers), ("subject", subjects)):
        heads = scene.head[mentions]
        groups = (scene.quotation[mentions] + 1) * scene.n_chains + scene.chain[mentions]
        tokens = np.append(heads, -1)[_around(groups, heads, wanted, first, syntax.size)]
        edges, absent = np.stack([first, np.minimum(stop - 1, tokens[1])]), tokens < 0
        ranks = np.empty(tokens.shape)
        for rank, distance in zip(ranks, np.where(absent, syntax.size, np.abs(tokens - edges)), strict=True):
            rank[np.lexsort((distance, options.speech))] = places
        apart = {
            "rank": (ranks, 6),
            "tokens": (tokens - edges, _FAR),
            "narrated": (narrated[tokens] - narrated[edges], _FAR),
            "sentences": (syntax.sentence[tokens] - syntax.sentence[edges], 6),
            "breaks": (syntax.paragraph[tokens] - syntax.paragraph[edges], 4),
        }
        rows = {
            name: np.where(absent, cap, np.minimum(np.abs(far), cap)) for name, (far, cap) in apart.items()
        }
        rows |= {"breaks": np.where(crowded, -1, rows["breaks"]), "is_tag": is_tag[tokens]}
        if kind == "subject":
            rows |= {"main": is_main[syntax.head[tokens]], "speaks": speaks[syntax.head[tokens]]}
        for name, both in rows.items():
            features |= {f"{kind}_{name}_{side}": row for side, row in zip(_SIDES, both, strict=True)}
    return features


def _words(options: Options) -> Features:
    """What the speeches say of the chain, and where the linker put their *I* and *you*."""
    scene = options.scene
    kinds = {
        "called": scene.vocative,
        "spoken_of": ~scene.vocative & (scene.form < Form.I),
        "linked_i": scene.form == Form.I,
        "linked_you": scene.form == Form.YOU,
    }
    features: Features = {}
    for kind, flags in kinds.items():
        counts = np.minimum(options.count_around(flags), 2)
        features |= {f"{kind}_{name}": row for name, row in zip(STEP_NAMES, counts, strict=True)}
    # "Yes, sir" answers a man.
    calls = scene.vocative & (scene.in_speech >= 0)
    called = np.sign(np.bincount(scene.in_speech[calls], scene.gender[calls], scene.speeches.size + 1))
    fits = called[options.around[1:4]] * scene.chain_gender[options.chain]
    return features | {f"call_fits_{name}": row for name, row in zip(STEP_NAMES[1:4], fits, strict=True)}


def _around(groups: Ints, places: Ints, wanted: Ints, at: Ints, size: int) -> Ints:
    """Two rows: the last event before `at` in the wanted group, and the first after it; else -1."""
    keys, targets = groups * size + places, wanted * size + at
    order = keys.argsort()
    found = np.append(order, -1)[
        [keys[order].searchsorted(targets) - 1, keys[order].searchsorted(targets, "right")]
    ]
    return np.where(np.append(groups, -1)[found] == wanted, found, -1)


def _hearer(syntax: Syntax, verb: int) -> int:
    """The token of *Bo* in "Ann told Bo" and "said Ann to Bo", or -1."""
    for token in range(verb + 1, min(verb + 8, syntax.size) if verb >= 0 else 0):
        if syntax.words[token] in (".", '"'):
            break
        is_object = syntax.labels[token] in ("dobj", "dative") and syntax.lemmas[verb] in ("tell", "ask")
        is_goal = syntax.labels[token] == "pobj" and syntax.lowers[syntax.heads[token]] in ("to", "at")
        if (is_object and 0 <= syntax.subject[verb] < verb) or is_goal:
            return token
    return -1
