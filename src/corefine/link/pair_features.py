"""What the models know of a mention (`a`, the anaphor) and an earlier one (`b`)."""

import numpy as np

from corefine.lexicon.word_lists import word_set
from corefine.link.comparisons import dot_products, shared_counts, tree_paths
from corefine.link.discourse import Discourse
from corefine.link.pairs import Pairs, same
from corefine.mentions.pronouns import FAMILIES
from corefine.numeric.columns import Features, Flags, Ints, running_total, total_before
from corefine.parse.syntax import LABELS

_BOTH = """kind family number class label role salience quoted speaks has_speaker vocative governor_tag
    governor_label clause_label clause_depth noun_depth place_in_sentence rank_in_sentence sentence_length
    sentence_end reports previous_word next_word next_tag place_in_paragraph in_chain anaphoric acts
    probe_he probe_it probe_they"""
_NOUN = """coordinated lexname name_length titled has_role human_share determiner head_tag name_type
    modifiers tokens_after_head rarity head_before head_after core_before core_after cuts_name
    place_in_document name_in_names bracketed topic unspecific"""
_PRONOUN = """reflexive head_tag clause_tag clause_complement clause_conjunction modal governor_word
    clause_size previous_tag sentence_opening first_person_rate second_person_rate spoken_rate
    paragraph_rest"""
_ANTECEDENT_OF_PRONOUN = """neuter_share plural_share gender_evidence reflexive clause_tag governor_word
    has_conj non_referential clause_size clause_word clause_subject clause_complement modal probe_chain"""
_ANAPHORIC_NOUN = "contrastive has_nummod has_prep capitalised text_before probe_repeat probe_renaming"
# The traits that each group's models read of the anaphor and of the antecedent.
_TRAITS = {
    "pronoun": (
        f"{_BOTH} {_PRONOUN} non_referential probe_anaphor",
        f"{_BOTH} {_NOUN} {_ANTECEDENT_OF_PRONOUN}",
    ),
    "participant": (f"{_BOTH} {_PRONOUN}", f"{_BOTH} {_PRONOUN} name_length determiner place_in_document"),
    "noun": (f"{_BOTH} {_NOUN} {_ANAPHORIC_NOUN}", f"{_BOTH} {_NOUN} contrastive probe_chain"),
}
# The column of `Discourse.gender_shares` for each family of pronouns.
_SHARE_OF_FAMILY = np.full(len(FAMILIES) + 1, 3)
_SHARE_OF_FAMILY[[FAMILIES[family] for family in ("he", "she", "it", "this")]] = 0, 1, 2, 2
_REPLIES = word_set("yeah yes no oh okay ok right well mhm hm thank thanks")


def pair_features(discourse: Discourse, group: str, pairs: Pairs) -> Features:
    a, b = pairs.anaphor, pairs.antecedent
    # A model has probes only where it has no encoder.
    own, other = ([name for name in names.split() if name in discourse.traits] for names in _TRAITS[group])
    features = {
        **{f"a_{name}": discourse.traits[name][a] for name in own},
        **{f"b_{name}": discourse.traits[name][b] for name in other},
        **discourse.of_both([], a, b),
        **_position(discourse, a, b),
        **_speech(discourse, a, b),
    }
    specific = {"pronoun": _agreement, "participant": _turns, "noun": _matching}[group]
    return features | specific(discourse, a, b)


def are_coarguments(discourse: Discourse, a: Ints, b: Ints) -> Flags:
    """Whether `b` is the subject of the verb whose object is `a`: only a reflexive may then refer to it."""
    syntax, head = discourse.syntax, discourse.head
    is_object = syntax.has_label("dobj dative")[head[a]]
    return is_object & (syntax.subject[syntax.head[head[a]]] == head[b])


def _position(discourse: Discourse, a: Ints, b: Ints) -> Features:
    syntax, traits = discourse.syntax, discourse.traits
    head_a, head_b = discourse.head[a], discourse.head[b]
    governor_a, governor_b = syntax.head[head_a], syntax.head[head_b]
    clause_a, clause_b = syntax.clause[head_a], syntax.clause[head_b]
    predicate_a, predicate_b = discourse.predicate[a], discourse.predicate[b]
    subject = syntax.subject[clause_a]
    lemma, vectors, word = syntax.lemma_hash, discourse.word_vectors, discourse.word
    branch_a, branch_b = tree_paths(syntax.head, discourse.depths, head_a, head_b)
    return {
        "a_branch": syntax.label[branch_a],
        "b_branch": syntax.label[branch_b],
        "a_steps": discourse.depths[head_a] - discourse.depths[branch_a],
        "b_steps": discourse.depths[head_b] - discourse.depths[branch_b],
        "same_role": traits["role"][a] == traits["role"][b],
        "mentions_apart": np.minimum(a - b, 500),
        "tokens_apart": np.minimum(discourse.first[a] - discourse.stop[b], 2000),
        "sentences_apart": np.minimum(discourse.sentence[a] - discourse.sentence[b], 100),
        "paragraphs_apart": np.minimum(syntax.paragraph[head_a] - syntax.paragraph[head_b], 30),
        "rank": np.where(
            discourse.is_verb[b],
            total_before(discourse.is_verb[b], a),
            total_before(~discourse.is_verb[b], a),
        ),
        "nested": (discourse.first[b] <= head_a) & (head_a < discourse.stop[b]),
        "same_governor": governor_a == governor_b,
        "same_clause": clause_a == clause_b,
        "governs": (governor_a == head_b) + 2 * (syntax.head[governor_a] == head_b),
        "commands": (syntax.left_edge[governor_b] <= head_a) & (head_a <= syntax.right_edge[governor_b]),
        "commanded": (syntax.left_edge[governor_a] <= head_b) & (head_b <= syntax.right_edge[governor_a]),
        "is_own_subject": syntax.role_bearer[subject] == syntax.role_bearer[head_b],
        "is_higher_subject": syntax.subject[syntax.clause[syntax.head[clause_a]]] == head_b,
        "like_own_subject": same(discourse.words.head, discourse.mention_at[subject], b) & (subject >= 0),
        "coarguments": are_coarguments(discourse, a, b),
        "same_label": traits["label"][a] == traits["label"][b],
        "same_tense": traits["clause_tag"][a] == traits["clause_tag"][b],
        "same_predicate": lemma[predicate_a] == lemma[predicate_b],
        "predicate_similarity": dot_products(vectors, word[predicate_a], vectors, word[predicate_b]),
        "predicate_fit": dot_products(vectors, word[predicate_a], vectors, word[head_b]),
        "context_similarity": dot_products(discourse.contexts, a, discourse.contexts, b)
        / (discourse.context_length[a] * discourse.context_length[b]),
        "same_head": same(discourse.words.head, a, b),
        "same_heads_between": total_before(same(discourse.words.head, a, b), a),
        "number_gap": traits["number"][a] - traits["number"][b],
        "gender_match": discourse.gender[a] * discourse.gender[b],
    }


def _speech(discourse: Discourse, a: Ints, b: Ints) -> Features:
    quotation, speaker, head = discourse.quotation, discourse.speaker, discourse.words.head
    known_a, known_b = speaker[a] >= 0, speaker[b] >= 0
    return {
        "quotations_apart": np.where(
            np.minimum(quotation[a], quotation[b]) < 0, -1, quotation[a] - quotation[b]
        ),
        "is_speaker": (speaker[a] == b) + 2 * (speaker[b] == a),
        "like_speaker": (known_a & same(head, speaker[a], b)) + 2 * (known_b & same(head, speaker[b], a)),
        "same_speaker": np.where(known_a & known_b, 2 * same(head, speaker[a], speaker[b]), 1),
    }


def _agreement(discourse: Discourse, a: Ints, b: Ints) -> Features:
    traits, shares, family = discourse.traits, discourse.gender_shares, discourse.family
    column = _SHARE_OF_FAMILY[family[a]]
    agreement = shares[b, column]
    agrees = (agreement > 0.25) & ~discourse.is_participant[b]
    salience = (
        traits["salience"][b]
        * ~discourse.is_verb[b]
        * 0.5 ** np.minimum(discourse.sentence[a] - discourse.sentence[b], 20)
    )
    # Mentions with one head stand in for Lappin and Leass's equivalence classes.
    key = np.where(discourse.words.last_name[b] > 0, discourse.words.last_name[b], discourse.words.head[b])
    _, like = np.unique(a * (key.max(initial=0) + 1) + key, return_inverse=True)
    class_salience = np.bincount(like, salience)[like]
    rivals = np.bincount(a, salience * agrees)[a]
    probed = {}
    if "probe_he" in traits:
        probes = np.stack([traits[f"probe_{name}"] for name in ("he", "he", "it", "they")], axis=1)
        probed["probe_agreement"] = probes[b, column]
    return probed | {
        "agreement": agreement,
        "gender_odds": np.where(column < 2, agreement / (shares[b, 0] + shares[b, 1]), -1),
        "agreeing_between": total_before(agrees, a),
        "agreeing_subjects_between": total_before(agrees & (traits["label"][b] <= LABELS["nsubjpass"]), a),
        "agreeing_names_between": total_before(agrees & (traits["name_length"][b] > 0), a),
        "agreeing_pronouns_between": total_before(family[a] == family[b], a),
        "other_pronouns_between": total_before((family[a] != family[b]) & discourse.is_pronoun[b], a),
        "like_mentions": np.bincount(like)[like],
        "agreeing_rivals": np.bincount(a, agrees)[a],
        "likely_between": total_before(agreement * traits["in_chain"][b], a),
        "decayed_salience": salience,
        "class_salience": class_salience,
        "salience_share": class_salience * agrees / (rivals + 1),
    }


def _turns(discourse: Discourse, a: Ints, b: Ints) -> Features:
    """Signs that the speaker changed between two mentions."""
    syntax, family = discourse.syntax, discourse.family
    opens_sentence = np.zeros(syntax.size + 1, dtype=bool)
    opens_sentence[syntax.sentence_starts] = True
    signs = {
        "questions": syntax.has_word(word_set("?")),
        "replies": syntax.has_word(_REPLIES) & opens_sentence,
        "quote_marks": syntax.has_word(word_set('"')),
        "i": syntax.has_word(word_set("i me my")),
        "you": syntax.has_word(word_set("you your")),
        "vocatives": discourse.voices.vocative,
        "colons": syntax.has_word(word_set(":")),
    }
    features = {}
    for name, flags in signs.items():
        totals = running_total(flags)
        features[f"{name}_between"] = totals[discourse.head[a]] - totals[discourse.head[b] + 1]
    paragraphs = syntax.paragraph[discourse.head[a]] - syntax.paragraph[discourse.head[b]]
    alike = (family[a] == family[b]) & ((discourse.quotation[a] < 0) == (discourse.quotation[b] < 0))
    return features | {
        "odd_paragraphs": paragraphs % 2,
        "alike": alike,
        "alike_between": total_before(alike, a),
    }


def _matching(discourse: Discourse, a: Ints, b: Ints) -> Features:
    words, traits, syntax = discourse.words, discourse.traits, discourse.syntax
    content = np.hstack([words.head[:, None], words.before, words.after], dtype=np.int32)
    sizes = {
        name: (rows > 0).sum(axis=1) for name, rows in (("before", words.before), ("after", words.after))
    }
    shared_names = shared_counts(words.name_words, a, words.name_words, b)
    vectors, word = discourse.word_vectors, discourse.word[discourse.head]
    head_word, synset = words.head[:, None].astype(np.int32), words.synsets[:, :1].copy()
    similarity = dot_products(vectors, word[a], vectors, word[b])
    possessor, role = discourse.possessor, discourse.role
    features = {
        "same_text": same(words.text, a, b),
        "same_core": same(words.core, a, b),
        "same_cores_between": total_before(same(words.core, a, b), a),
        "same_head_word": syntax.lower_hash[discourse.head[a]] == syntax.lower_hash[discourse.head[b]],
        "same_name": same(words.name, a, b),
        "same_first_name": same(words.first_name, a, b),
        "same_last_name": same(words.last_name, a, b),
        "same_name_stem": same(words.name_stem, a, b),
        "same_possessor": np.where(
            np.minimum(possessor[a], possessor[b]) < 0, -1, same(words.head, possessor[a], possessor[b])
        ),
        "same_title": same(words.title, a, b),
        "same_class": traits["class"][a] == traits["class"][b],
        "same_class_between": total_before(traits["class"][a] == traits["class"][b], a),
        "same_determiner": traits["determiner"][a] == traits["determiner"][b],
        "shared_names": shared_names,
        "a_other_names": traits["name_length"][a] - shared_names,
        "b_other_names": traits["name_length"][b] - shared_names,
        "acronym": same(words.acronym, a, b, words.initials) | same(words.initials, a, b, words.acronym),
        "homeland": same(words.homeland, a, b, words.head) | same(words.head, a, b, words.homeland),
        "role": same(words.head, a, b, words.role) + 2 * same(words.role, a, b, words.head),
        "role_similarity": np.where(
            role[b] < 0, -1, dot_products(vectors, word[a], vectors, discourse.word[role[b]])
        ),
        "a_head_in_b": shared_counts(head_word, a, content, b),
        "b_head_in_a": shared_counts(head_word, b, content, a),
        "derived": shared_counts(words.verbs, a, head_word, b) + same(words.verbs[:, 0], a, b, words.head),
        "synonyms": shared_counts(words.synsets, a, words.synsets, b),
        "a_is_hypernym": shared_counts(words.synsets, a, words.hypernyms, b),
        "b_is_hypernym": shared_counts(synset, b, words.hypernyms, a),
        "shared_hypernyms": shared_counts(words.hypernyms, a, words.hypernyms, b),
        "head_similarity": similarity,
        "similar_between": total_before(similarity > 0.55, a),
        "length_gap": (discourse.stop - discourse.first)[a] - (discourse.stop - discourse.first)[b],
    }
    for name, rows in (("before", words.before), ("after", words.after)):
        for side, one, other in (("a", a, b), ("b", b, a)):
            shared = shared_counts(rows, one, content, other)
            features[f"{side}_shared_{name}"] = shared
            features[f"{side}_extra_{name}"] = sizes[name][one] - shared
    return features
