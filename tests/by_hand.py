"""Parses and chains written out by hand, so that a test depends on no coreference model."""

import numpy as np
from spacy.lang.en import English
from spacy.tokens import Doc

from corefine.evaluate.hard_cases import HardCase
from corefine.lexicon import load_lexicon
from corefine.link.analysis import Analysis
from corefine.link.discourse import Discourse
from corefine.link.links import Link, Linked
from corefine.link.order import resolution_order
from corefine.mentions.agreement import describe, share_between_names
from corefine.mentions.events import event_markables
from corefine.mentions.markable import Markable
from corefine.mentions.pronouns import DEMONSTRATIVES, PRONOUNS
from corefine.numeric.trees import Forest
from corefine.parse.parsed import ParsedText
from corefine.parse.syntax import Syntax
from corefine.train.alignment import place_clusters
from corefine.voices.layout import read_voices

LEXICON = load_lexicon()
_VOCAB = English().vocab
_VOCAB.set_vector("rain", np.ones(300, dtype=np.float32))


def tree(*sentences):
    """A word is `word/TAG/label/head`, then `/TYPE` if it is a name. Heads count from 1 in each sentence."""
    rows, heads = [], []
    for sentence in sentences:
        words = [[*word.split("/"), ""][:5] for word in sentence.split()]
        heads += [len(rows) + int(word[3]) - 1 for word in words]
        rows += words
    words, tags, labels, _, types = map(list, zip(*rows, strict=True))
    doc = Doc(
        _VOCAB,
        words,
        spaces=[after not in (".", ",", "'s") for after in words[1:]] + [False],
        tags=tags,
        lemmas=[word.lower() for word in words],
        heads=heads,
        deps=labels,
        ents=[
            f"{'I' if (before, label) == (name_type, 'compound') else 'B'}-{name_type}" if name_type else "O"
            for name_type, before, label in zip(types, ["", *types], ["", *labels], strict=False)
        ],
    )
    return syntax_of(doc)


def syntax_of(doc):
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).T
    return Syntax(ParsedText(doc.text, doc, starts, starts + lengths, np.zeros(1, dtype=np.int64)))


def markable(syntax, first, stop, head, coordinated=False, lexicon=LEXICON):
    is_pronoun = stop - first == 1 and syntax.lowers[head] in PRONOUNS
    found = Markable(first, stop, head, coordinated, "pronoun" if is_pronoun else "nominal")
    describe(syntax, lexicon, found)
    return found


def whole_phrases(syntax):
    """A markable for each noun and pronoun, with all its dependents."""
    heads = [token for token in range(syntax.size) if syntax.tags[token].startswith(("NN", "PRP"))]
    found = [markable(syntax, syntax.left_edges[t], syntax.right_edges[t] + 1, t) for t in heads]
    return sorted(found, key=lambda m: (m.first, -m.stop))


def analysis_of(*sentences, it=None):
    syntax = tree(*sentences)
    syntax.parsed.doc.tensor = np.ones((syntax.size, 96), dtype=np.float32)
    return Analysis(syntax, read_voices(syntax), it or {}, None)


def discourse_of(*sentences):
    """What the linker reads of hand-written trees. A *that* with the tag DT and no noun is a pronoun."""
    analysis = analysis_of(*sentences)
    syntax = analysis.syntax
    alone = syntax.has_word(DEMONSTRATIVES) & ~syntax.has_label("det")
    found = [m for m in whole_phrases(syntax) if syntax.labels[m.head] != "compound"]
    found += [markable(syntax, t, t + 1, t) for t in np.flatnonzero(alone).tolist()]
    found = sorted(found + event_markables(syntax, LEXICON, found), key=lambda m: m.first)
    return Discourse(analysis, LEXICON, resolution_order(syntax, analysis.voices, found))


def stumps(*splits):
    """A forest as LightGBM writes one. Each tree is (feature, threshold, score up to that, score above)."""
    names = list(dict.fromkeys(split[0] for split in splits))
    trees = (
        f"\nTree={number}\nnum_leaves=2\nsplit_feature={names.index(name)}\nthreshold={threshold}\n"
        f"decision_type=2\nleft_child=-1\nright_child=-2\nleaf_value={low} {high}\n"
        for number, (name, threshold, low, high) in enumerate(splits)
    )
    return Forest(f"num_tree_per_iteration=1\nfeature_names={' '.join(names)}\n{''.join(trees)}end of trees")


def chained(markables, labels):
    links, latest = [], {}
    for number, label in enumerate(labels):
        links.append(Link(latest[label], 0.9, "model") if label in latest else None)
        latest[label] = number
    return Linked(markables, links)


def marked(parser, marked_text, lexicon=LEXICON):
    """In "{Ann}1 lost {{her}1 hat}2", braces hold a mention and a digit names its chain."""
    case = HardCase.from_marked(marked_text.replace("{", "[").replace("}", "]"))
    text, spans = case.text, [(*span, number) for span, number in case.marks.items()]
    spans.sort(key=lambda span: (span[0], -span[1]))
    syntax = Syntax(parser.parse([text])[0])
    placed = place_clusters(syntax, [[span[:2]] for span in spans])
    markables = [markable(syntax, m.first, m.stop, m.head, m.coordinated, lexicon) for m in placed]
    share_between_names(markables)
    return syntax, chained(markables, [span[2] for span in spans])
