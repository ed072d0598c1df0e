"""The mentions that may be replaced, and for each the mentions whose words it could take."""

import numpy as np

from corefine.link.pairs import Pairs, gather_pairs
from corefine.mentions.pronouns import DEMONSTRATIVES
from corefine.numeric.columns import Flags
from corefine.rewrite.chains import Chains
from corefine.rewrite.policy import Policy

_NEAREST_NOUNS = 3
_MAX_DESCRIPTION_TOKENS = 3


def find_targets(chains: Chains, policy: Policy) -> Flags:
    """What the user wants replaced, if its chain has words for it."""
    reflexive = np.array([bool(m.pronoun and m.pronoun.reflexive) for m in chains.markables])
    targets = chains.is_pronoun & ~reflexive & ~chains.syntax.has_word(DEMONSTRATIVES)[chains.head]
    if policy.descriptions:
        targets |= _definite_descriptions(chains)
    targets &= chains.of_entity(chains.is_noun) > chains.is_noun
    if not policy.participants:
        targets &= ~chains.is_participant | chains.is_stated
    if not policy.quotations and targets.any():
        targets &= chains.quotation < 0
    return targets


def _definite_descriptions(chains: Chains) -> Flags:
    """As in "the company" and "the old firm's". A longer phrase or a predicate says something new."""
    syntax, head = chains.syntax, chains.head
    ends_at_head = chains.stop - syntax.has_tag("POS")[chains.stop - 1] == head + 1
    holds_another = np.append(chains.first[1:] < chains.stop[:-1], False)
    return (
        chains.is_noun
        & ~chains.is_name
        & syntax.has_word(frozenset({"the"}))[chains.first]
        & (head - chains.first < _MAX_DESCRIPTION_TOKENS)
        & syntax.has_tag("NN NNS")[head]
        & ~syntax.has_label("attr oprd appos compound nmod ROOT")[head]
        & ends_at_head
        & ~holds_another
    )


def source_pairs(chains: Chains, targets: Flags) -> Pairs:
    """The `anaphor` is a target and the `antecedent` a source, which may also follow it. Only a name says
    more than a description does, or can stand for a speaker or hearer."""
    key, size = chains.entity + 1, chains.size
    any_noun = key * (targets & chains.is_pronoun & ~chains.is_participant), key * chains.is_noun
    any_name = key * targets, key * chains.is_name
    full_name = key * targets, key * chains.has_full_name
    before = gather_pairs([(*any_noun, _NEAREST_NOUNS), (*any_name, 2), (*full_name, 1)], size)
    after = gather_pairs([(asks[::-1], offers[::-1], 1) for asks, offers in (any_noun, full_name)], size)
    spoken = np.flatnonzero(targets & chains.is_participant & (chains.speaker >= 0))
    spoken = spoken[(key * chains.is_name)[chains.speaker[spoken]] == key[spoken]]
    stated = np.flatnonzero(targets & (chains.stated_name >= 0))
    vouched = np.flatnonzero(targets & (chains.vouched_noun >= 0))
    target = np.concatenate([before.anaphor, size - 1 - after.anaphor, spoken, stated, vouched])
    named = chains.speaker[spoken], chains.stated_name[stated], chains.vouched_noun[vouched]
    source = np.concatenate([before.antecedent, size - 1 - after.antecedent, *named])
    return Pairs(*np.divmod(np.unique(target * size + source), size))
