"""What corefine knows about words: gender and number counts, WordNet, and the user's own names."""

from corefine.lexicon.lexicon import Lexicon, load_lexicon
from corefine.lexicon.name_list import KnownName
from corefine.lexicon.wordnet import SEMANTIC_CLASSES, NounSense

__all__ = ["SEMANTIC_CLASSES", "KnownName", "Lexicon", "NounSense", "load_lexicon"]
