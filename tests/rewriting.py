"""Resolved text for chains that are written out by hand."""

from corefine.entities.resolution import build_resolution
from corefine.index.store import open_index
from corefine.link.model import load_coref_model
from corefine.rewrite.contractions import Contractions
from corefine.rewrite.policy import Policy
from corefine.rewrite.rewriter import FOREST, Rewriter
from corefine.voices.layout import read_voices

_FAST_FOREST = load_coref_model(None, fast=True).forests[FOREST]
_CONTRACTIONS = Contractions(open_index().counter())


def rewritten(syntax, linked, replace=("quotations", "participants"), forest=_FAST_FOREST, least=0):
    rewriter = Rewriter(forest, Policy.of(least, replace), _CONTRACTIONS)
    return rewriter.rewrite(build_resolution(syntax, linked, ()), syntax, read_voices(syntax), linked)
