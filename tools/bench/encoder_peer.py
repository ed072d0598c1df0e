"""The encoder of fastcoref alone: distilroberta in PyTorch, over the segments of 512 pieces that it reads.

Usage: python tools/bench/encoder_peer.py TEXTS.jsonl

The weights are random, since they do not change the cost. fastcoref also runs spaCy's tokenizer and heads of
its own, so its real cost is higher.
"""

import json
import sys
from pathlib import Path

import torch
from transformers import RobertaConfig, RobertaModel

from corefine.encode.folder import TOKENIZER
from corefine.encode.vocabulary import Vocabulary
from corefine.storage.shipped import model_part

SEGMENT = 512


def main() -> None:
    torch.set_num_threads(1)
    config = RobertaConfig(num_hidden_layers=6, max_position_embeddings=SEGMENT + 2)
    model = RobertaModel(config, add_pooling_layer=False).eval()
    # Our word pieces stand in for its own: English takes about as many of either.
    vocabulary = Vocabulary.load(model_part(None, "encoder") / TOKENIZER)
    with Path(sys.argv[1]).open(encoding="utf-8") as lines, torch.inference_mode():
        for line in lines:
            for segment in torch.tensor([vocabulary.pieces(json.loads(line)["text"])]).split(SEGMENT, 1):
                model(segment)


if __name__ == "__main__":
    main()
