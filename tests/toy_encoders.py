"""Tiny encoders with random weights, stored as pretrained ones are, and lessons for them."""

import string
from dataclasses import replace

import transformers
from encoder.teach import Lesson
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from corefine.evaluate.it_gold import GoldIt

SPECIAL = {0: "[PAD]", 1: "<pad>", 100: "[UNK]", 101: "[CLS]", 102: "[SEP]"}
WORDS = "a it she he later bought found sold painted watched neighbours ."
# Wide enough for some matrices to be exported in int8.
SIZES = {"hidden_size": 64, "intermediate_size": 320, "num_hidden_layers": 1, "num_attention_heads": 2}


def write_base(folder, kind):
    letters = string.ascii_lowercase
    pieces = [*dict.fromkeys([*WORDS.split(), *letters]), *(f"##{letter}" for letter in letters)]
    names = [SPECIAL.get(number, f"[{number}]") for number in range(103)] + pieces
    tokenizer = Tokenizer(models.WordPiece({name: number for number, name in enumerate(names)}))
    tokenizer.normalizer, tokenizer.pre_tokenizer = (
        normalizers.BertNormalizer(),
        pre_tokenizers.BertPreTokenizer(),
    )
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 102), ("[CLS]", 101))
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    ids = dict.fromkeys(("bos_token_id", "eos_token_id", "cls_token_id", "sep_token_id"), 101)
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=len(names),
        max_position_embeddings=514,
        pad_token_id=int(kind == "roberta"),
        **ids,
        **SIZES,
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)


def toy_lessons(documents):
    """One of each kind, from the documents of `write_stories`."""
    its = [GoldIt(d.text, *d.clusters[1][1], "referential") for d in documents]
    typed = [replace(document, entity_types=["person", "object"]) for document in documents]
    return [
        Lesson("chains", "onto", 4, 4, documents),
        Lesson("chains", "gum", 1, 4, typed),
        Lesson("mentions", "litbank", 1, 4, documents),
        Lesson("links", "tne", 1, 4, documents),
        Lesson("choices", "onto", 1, 4, documents),
        Lesson("it", "onto", 1, 4, [*its, GoldIt("It rains.", 0, 2, "nonreferential")]),
    ]
