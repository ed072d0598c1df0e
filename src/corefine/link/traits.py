"""What the models know of each mention by itself. None of it tells masculine from feminine."""

import numpy as np

from corefine.lexicon.word_lists import numbering, word_set
from corefine.link.codes import CLASSES, Kind, Number
from corefine.link.words import Words
from corefine.mentions.markable import Markable
from corefine.mentions.pronouns import FAMILIES
from corefine.mentions.salience import salience_factors
from corefine.numeric.columns import Features, Flags, Ints, as_floats, running_total, total_before
from corefine.parse.syntax import Syntax
from corefine.voices.layout import Voices
from corefine.voices.tags import SPEECH_VERBS

_KINDS = {kind.name.lower(): kind.value for kind in Kind}
_NUMBERS = {number.name.lower(): number.value for number in Number}
_DETERMINERS = numbering(
    "this these that those the my our your his her its their 's a an some another other such any each every "
    "all both either no what which whose"
)
DEFINITE_DETERMINERS = [_DETERMINERS[word] for word in ("this", "these", "that", "those", "the")]
_INDEFINITE_DETERMINERS = [_DETERMINERS[word] for word in ("a", "an", "any", "no", "every")]
_CONTRASTIVE = word_set("other another different new next second third own more first last previous")
_SPOKEN = word_set("yeah oh um uh okay ok yes mhm hm well")
_WINDOW = 200


def mention_traits(syntax: Syntax, voices: Voices, markables: list[Markable], words: Words) -> Features:
    head, first, stop = (
        np.array([getattr(m, name) for m in markables]) for name in ("head", "first", "stop")
    )
    traits = {
        **as_floats(_nature(markables)),
        **as_floats(_form(syntax, words, head, first, stop)),
        **as_floats(_grammar(syntax, head, first, stop)),
        **as_floats(_setting(syntax, voices, head, first)),
    }
    for name, keys in (("head", words.head), ("core", words.core), ("text", words.text)):
        traits[f"{name}_before"], traits[f"{name}_after"], traits[f"{name}_gap"] = _repeats(keys, head)
    traits["unspecific"] = _unspecific(syntax, head) * np.isin(traits["determiner"], _INDEFINITE_DETERMINERS)
    in_names = np.bincount(words.name_words.ravel(), minlength=words.head.max() + 1)
    traits["head_in_names"] = in_names[words.head] - (traits["kind"] == Kind.NAME)
    traits["name_in_names"] = np.where(words.name > 0, in_names[words.first_name], 0)
    traits["topic"] = _topic(syntax, words, head)
    return as_floats(traits)


def _nature(markables: list[Markable]) -> Features:
    rows = [
        (
            _KINDS[m.kind],
            m.coordinated,
            FAMILIES["he" if m.pronoun.family == "she" else m.pronoun.family] if m.pronoun else 0,
            bool(m.pronoun and m.pronoun.reflexive),
            _NUMBERS[m.number],
            CLASSES[m.semantic_class],
            m.sense.lexname if m.sense else 0,
            len(m.name),
            bool(m.title),
            m.role >= 0,
            m.gender in ("masculine", "feminine"),
        )
        for m in markables
    ]
    names = "kind coordinated family reflexive number class lexname name_length titled has_role gendered"
    counts = np.array([markable.gender_counts for markable in markables])
    shares = gender_shares(markables)
    return {
        **dict(zip(names.split(), np.array(rows).T, strict=True)),
        "human_share": shares[:, 0] + shares[:, 1],
        "neuter_share": shares[:, 2],
        "plural_share": shares[:, 3],
        "gender_evidence": np.log1p(counts.sum(axis=1)),
    }


def gender_shares(markables: list[Markable]) -> np.ndarray:
    """The smoothed shares of *he*, *she*, *it* and *they*."""
    counts = np.array([markable.gender_counts for markable in markables]) + 0.5
    return counts / counts.sum(axis=1, keepdims=True)


def _form(syntax: Syntax, words: Words, head: Ints, first: Ints, stop: Ints) -> Features:
    determiner = np.zeros(syntax.size + 1, dtype=int)
    for token in np.flatnonzero(syntax.has_label("det poss")).tolist():
        determiner[syntax.heads[token]] = _DETERMINERS.get(syntax.lowers[token], _DETERMINERS["'s"])
    key2row = syntax.parsed.doc.vocab.vectors.key2row
    contrastive = running_total(syntax.has_word(_CONTRASTIVE))
    return {
        "determiner": determiner[head],
        "head_tag": syntax.tag[head],
        "first_tag": syntax.tag[first],
        "last_tag": syntax.tag[stop - 1],
        "name_type": syntax.name_type[head],
        "tokens_before_head": head - first,
        "tokens_after_head": stop - head - 1,
        "modifiers": (words.before > 0).sum(axis=1),
        "contrastive": contrastive[head] - contrastive[first],
        "capitalised": np.array(
            [syntax.words[t][0].isupper() + syntax.words[t].isupper() for t in head.tolist()]
        ),
        "rarity": np.array([key2row.get(word, 30_000) for word in syntax.lower_hash[head].tolist()]),
        "cuts_name": syntax.inside_name[first] + 2 * syntax.inside_name[stop],
        "span_past_parse": stop - 1 - syntax.right_edge[head],
        **{
            f"has_{label}": syntax.has_child(syntax.has_label(label))[head]
            for label in ("nummod", "prep", "relcl", "appos", "conj")
        },
    }


def _grammar(syntax: Syntax, head: Ints, first: Ints, stop: Ints) -> Features:
    governor, clause = syntax.head[head], syntax.clause[head]
    noun = syntax.has_tag("NN NNS NNP NNPS PRP CD")
    complement = np.zeros(syntax.size + 1, dtype=int)
    complements = np.flatnonzero(syntax.has_label("attr acomp dobj ccomp xcomp"))
    complement[syntax.head[complements]] = syntax.label[complements]
    conjunction = np.zeros(syntax.size + 1, dtype=int)
    marks = np.flatnonzero(syntax.has_label("mark") | syntax.has_tag("WRB"))
    conjunction[syntax.head[marks]] = syntax.function_word[marks]
    return {
        "label": syntax.label[head],
        "role": syntax.label[syntax.role_bearer[head]],
        "acts": np.bincount(syntax.subject + 1, minlength=syntax.size + 1)[head + 1],
        "governor_tag": syntax.tag[governor],
        "governor_label": syntax.label[governor],
        "governor_word": syntax.function_word[governor],
        "governor_distance": governor - head,
        "grandparent_tag": syntax.tag[syntax.head[governor]],
        "clause_tag": syntax.tag[clause],
        "clause_label": syntax.label[clause],
        "clause_complement": complement[clause],
        "clause_conjunction": conjunction[clause],
        "clause_depth": syntax.count_above(syntax.has_tag("VB VBP VBZ VBD VBG VBN"))[head],
        "noun_depth": syntax.count_above(noun)[head],
        "clause_size": syntax.right_edge[clause] - syntax.left_edge[clause],
        "clause_word": syntax.function_word[clause],
        "clause_subject": syntax.tag[syntax.subject[clause]],
        "modal": syntax.has_child(syntax.has_tag("MD"))[clause],
        "negated": syntax.has_child(syntax.has_label("neg"))[clause],
        "reports": syntax.has_lemma(SPEECH_VERBS)[governor],
        "salience": sum(salience_factors(syntax).values(), np.zeros(1))[head],
        "previous_tag": syntax.tag[first - 1],
        "previous_word": syntax.function_word[first - 1],
        "next_tag": syntax.tag[stop],
        "next_word": syntax.function_word[stop],
        "second_next_tag": syntax.tag[np.minimum(stop + 1, syntax.size)],
    }


def _setting(syntax: Syntax, voices: Voices, head: Ints, first: Ints) -> Features:
    sentence = syntax.sentence[head]
    start, end = syntax.sentence_starts[sentence], syntax.sentence_starts[sentence + 1]
    paragraph_starts = np.append(syntax.parsed.paragraph_starts, syntax.size)
    paragraph = syntax.paragraph[head]
    near_first, near_stop = np.maximum(head - _WINDOW, 0), np.minimum(head + _WINDOW, syntax.size)

    def rate(flags: Flags) -> np.ndarray:
        totals = running_total(flags)
        # Rounded, so that the trees cannot tell single training documents by it.
        return np.round(np.sqrt(100 * (totals[near_stop] - totals[near_first]) / (near_stop - near_first)))

    brackets = running_total(syntax.has_tag("-LRB-")) - running_total(syntax.has_tag("-RRB-"))
    speaks = np.zeros(syntax.size + 1, dtype=bool)
    speaks[voices.speaker] = True
    return {
        "place_in_sentence": first - start,
        "rank_in_sentence": total_before(syntax.clause[head] != head, sentence),
        "sentence_length": end - start,
        "sentence_end": syntax.function_word[end - 1],
        "sentence_opening": syntax.tag[start],
        "place_in_paragraph": sentence - syntax.sentence[paragraph_starts[paragraph]],
        "paragraph_rest": np.minimum(paragraph_starts[paragraph + 1] - end, 50),
        "place_in_document": np.minimum(sentence, 8),
        "bracketed": brackets[head] - brackets[start],
        "quoted": voices.quotation[head] >= 0,
        "has_speaker": voices.speaker[head] >= 0,
        "speaks": speaks[head],
        "vocative": voices.vocative[head],
        "first_person_rate": rate(syntax.has_word(word_set("i me my"))),
        "second_person_rate": rate(syntax.has_word(word_set("you your"))),
        "spoken_rate": rate(syntax.has_word(_SPOKEN)),
    }


def _unspecific(syntax: Syntax, head: Ints) -> Flags:
    """Places where "a pilot" means any pilot, or describes one already met."""
    clause, governor = syntax.clause[head], syntax.head[head]
    unreal = syntax.has_child(
        syntax.has_tag("MD TO") | syntax.has_label("neg") | syntax.has_word(word_set("if"))
    )
    describes = syntax.has_label("attr oprd")[head] & ~syntax.has_child(syntax.has_label("expl"))[governor]
    return unreal[clause] | describes | syntax.has_word(word_set("as like for"))[governor]


def _topic(syntax: Syntax, words: Words, head: Ints) -> Ints:
    """2 for the name that opens the document, and 1 for its commonest name."""
    named = np.flatnonzero(words.name)
    if not len(named):
        return np.zeros_like(head)
    opening = words.last_name[named[0]] if syntax.sentence[head[named[0]]] == 0 else -1
    return 2 * (words.last_name == opening) + (
        words.last_name == np.bincount(words.last_name[named]).argmax()
    )


def _repeats(keys: Ints, positions: Ints) -> tuple[Ints, Ints, Ints]:
    """How many mentions with the same key come before and after, and the tokens to the nearest one."""
    order = np.argsort(keys, kind="stable")
    before, gap = np.empty_like(keys), np.empty_like(keys)
    before[order] = total_before(np.ones_like(keys), keys[order])
    steps = np.where(np.diff(keys[order]) == 0, np.abs(np.diff(positions[order])), 2000).clip(max=2000)
    gap[order] = np.minimum(np.append(2000, steps), np.append(steps, 2000))
    return np.minimum(before, 12), np.minimum(np.bincount(keys)[keys] - 1 - before, 12), gap
