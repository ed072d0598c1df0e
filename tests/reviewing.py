"""A small collection to review, with something of each kind to judge."""

import json
from dataclasses import replace

from annotated import annotated

from corefine.rewrite.edits import Edit, applied

MARKUP = '</script><img src=x onerror="document.title=1"><b>'


def with_replacements(found):
    """Each pronoun gives way to the first mention of its chain."""
    first = {mention.entity_id: mention for mention in reversed(found.mentions)}
    edits = [
        Edit(each.mention_id, source.mention_id, each.start, each.end, source.text, 0.9)
        for each in found.mentions
        if each.kind == "pronoun" and (source := first[each.entity_id]) is not each
    ]
    resolved, substitutions = applied(found.document.text, edits)
    return replace(found, resolved_text=resolved, substitutions=substitutions)


STORY = with_replacements(
    annotated(
        "story",
        "😀 On the last evening of the season, down at the harbour, [Ann\r\nLee|p1] met [Mrs Clay|p2]. "
        "[She|p1] waved to the old pilot. “Good\nnight,” said [Mrs Clay|p2]. "
        "“Hm.” Then [he|p3] left [her|p2].",
        said=[("“Good\nnight,”", "p2"), ("“Hm.”", None)],
    )
)
DOCUMENTS = [
    STORY,
    with_replacements(annotated("news", "[Ann Lee|p1] said that [she|p1] would go to [Oslo|l1].")),
    annotated("letter", "[Ann Lee|p1] wrote from [Bergen|l1]."),
    with_replacements(
        annotated(
            MARKUP, f"[{MARKUP} Quist|p1] ran, and [he|p1] said “{MARKUP}”", said=[(f"“{MARKUP}”", "p1")]
        )
    ),
]
TEXTS = {found.document.doc_id: found.document.text for found in DOCUMENTS}


def lines_of(path):
    return list(map(json.loads, path.read_bytes().splitlines())) if path.exists() else []
