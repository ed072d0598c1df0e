"""Results folders made from marked-up text, so that tests of what reads them need no model."""

import re

import pyarrow.parquet as pq

from corefine.catalogue.build import write_catalogue
from corefine.evaluate.hard_cases import HardCase
from corefine.read.items import Document
from corefine.results import Entity, Mention, Quotation
from corefine.tables.folder import RESULTS_FORMAT, SCHEMAS, part_path
from corefine.tables.rows import Findings, make_tables

_LABEL = re.compile(r"\|(\w+)\]")
CLASSES = {
    "p": "person",
    "o": "organisation",
    "l": "place",
    "d": "date",
    "t": "object",
    "u": "unknown",
    "a": "animal",
}
PRONOUNS = {"she": "feminine", "her": "feminine", "he": "masculine", "it": "neuter"}


def annotated(doc_id, marked, it=(), said=(), **about):
    """In "[Ann|p1] lost [[her|p1] hat|t1]", a label names a chain and its first letter gives the class.

    `said` pairs the words of a quotation with its speaker's label, and `about` is the title and metadata.
    """
    labels = list(dict.fromkeys(_LABEL.findall(marked)))
    case = HardCase.from_marked(_LABEL.sub(lambda label: f"]{labels.index(label[1])}", marked))
    text, spans = case.text, [(*span, labels[number]) for span, number in case.marks.items()]
    chains, mentions = {}, []
    for start, end, label in sorted(spans, key=lambda span: (span[0], -span[1])):
        words, chain = text[start:end], chains.setdefault(label, [])
        head = words.split()[-1]
        kind = "pronoun" if words.lower() in PRONOUNS else "name" if head[0].isupper() else "nominal"
        entity_id, antecedent = (
            (chain[0].entity_id, chain[-1].mention_id) if chain else (len(chains) - 1, None)
        )
        traits = (CLASSES[label[0]], PRONOUNS.get(words.lower(), "unknown"), "singular")
        link = (antecedent, 0.9, "model") if chain else (None, None, None)
        chain.append(Mention(len(mentions), entity_id, start, end, words, head, kind, *traits, *link))
        mentions.append(chain[-1])
    entities = []
    for chain in chains.values():
        name, *aliases = dict.fromkeys(m.text for m in chain if m.kind == "name") or [chain[0].text]
        entities.append(Entity(len(entities), name, tuple(aliases), chain[0].semantic_class, len(chain), ()))
    quotations = [
        Quotation(at := text.index(words), at + len(words), label and chains[label][0].entity_id, None, 0.8)
        for words, label in said
    ]
    document = Document(doc_id, f"{doc_id}.txt", text, **about)
    return Findings(document, it, text, mentions, entities, quotations)


def write_results(out, found, errors=(), per_part=2, command="resolve", previous=None):
    starts = range(0, max(len(found), 1), per_part)
    rows = dict.fromkeys(SCHEMAS, 0)
    for part, start in enumerate(starts):
        for name, table in make_tables(found[start : start + per_part], () if part else errors).items():
            (out / name).mkdir(parents=True, exist_ok=True)
            pq.write_table(table, part_path(out, name, part))
            rows[name] += len(table)
    RESULTS_FORMAT.seal(out, out.glob("*/part-*"), {"command": command, "parts": len(starts), "rows": rows})
    if command == "resolve":
        write_catalogue(out, previous)
    return out


def write_marked(out, *texts, **options):
    return write_results(out, [annotated(str(number), text) for number, text in enumerate(texts)], **options)
