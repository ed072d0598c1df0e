import numpy as np
import pytest
from by_hand import marked

from corefine import CorefineError
from corefine.entities.resolution import build_resolution
from corefine.rewrite.chains import Chains
from corefine.rewrite.evidence import FEATURES, source_features
from corefine.rewrite.policy import Policy
from corefine.rewrite.sources import find_targets, source_pairs
from corefine.voices.layout import read_voices


@pytest.fixture(scope="module")
def features(parser):
    syntax, linked = marked(parser, "{Ann}1 met {Sue}2. {She}1 waved. {She}1 left.")
    chains = Chains(syntax, read_voices(syntax), linked, build_resolution(syntax, linked, ()))
    pairs = source_pairs(chains, find_targets(chains, Policy()))
    return lambda *names: source_features(chains, pairs, names)


def test_a_path_multiplies_its_links_and_counts_its_rivals(features):
    found = features("carried", "rivals_between", "chain_mentions")
    np.testing.assert_allclose(list(found.values()), [[0.9, 0.81], [1, 1], [3, 3]])


def test_the_features_of_released_models_remain(features):
    found = features(
        "sentences_apart", "short_of_parse", "rivals_near", "carried_by_nouns", "n_links", "document_mentions"
    )
    assert [values.tolist() for values in found.values()] == [[1, 2], [0, 0], [1, 1], [1, 1], [1, 2], [4, 4]]
    assert found.keys().isdisjoint(FEATURES)
    with pytest.raises(CorefineError, match="unknown feature 'mood'"):
        features("mood")
