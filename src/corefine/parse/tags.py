"""Classes of the parser's tags and dependency labels."""

from corefine.lexicon.word_lists import word_set

PROPER_TAGS = word_set("NNP NNPS")
PLURAL_TAGS = word_set("NNS NNPS")
NOUN_TAGS = PROPER_TAGS | word_set("NN NNS")
NOMINAL_TAGS = NOUN_TAGS | word_set("PRP CD")
FINITE_TAGS = word_set("VBZ VBD VBP MD")
VERB_TAGS = FINITE_TAGS | word_set("VB VBN VBG")
ADJECTIVE_TAGS = word_set("JJ JJR JJS")
ADVERB_TAGS = word_set("RB RBR RBS")

SUBJECTS = word_set("nsubj nsubjpass")
INSIDE_NAME = 1
"""spaCy's ENT_IOB for a token that continues a name."""
