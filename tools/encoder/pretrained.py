"""A network with what feeds it: from a pretrained encoder, or as a teacher was saved."""

from dataclasses import dataclass, replace
from pathlib import Path

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedConfig

from corefine.encode.folder import CONFIG, TOKENIZER
from corefine.encode.inputs import Framing
from corefine.encode.vocabulary import Vocabulary
from corefine.train.encoder.batches import Batcher
from corefine.train.encoder.network import EncoderNetwork

# The pieces that a window answers for, and its context on each side. A BERT has those of run time.
_WINDOWS = {"bert": (), "roberta": (384, 96, 30), "modernbert": (2048, 384, 64)}
_WEIGHTS = "weights.pt"


@dataclass(frozen=True)
class Model:
    network: EncoderNetwork
    batcher: Batcher

    @classmethod
    def pretrained(cls, base: str, dropout: float) -> "Model":
        """`base` is a folder, or a name on the Hugging Face hub."""
        config = AutoConfig.from_pretrained(base)
        for name in (
            "hidden_dropout_prob",
            "attention_probs_dropout_prob",
            "mlp_dropout",
            "embedding_dropout",
        ):
            if hasattr(config, name):
                setattr(config, name, dropout / 2)
        encoder = AutoModel.from_pretrained(
            base, config=config, dtype=torch.float32, **_without_pooler(config)
        )
        vocabulary = Vocabulary(AutoTokenizer.from_pretrained(base).backend_tokenizer.to_str())
        return cls._of(EncoderNetwork(encoder, dropout), vocabulary)

    @classmethod
    def load(cls, folder: Path) -> "Model":
        config = AutoConfig.from_pretrained(folder)
        network = EncoderNetwork(AutoModel.from_config(config, **_without_pooler(config)))
        network.load_state_dict(torch.load(folder / _WEIGHTS, map_location="cpu", weights_only=True))
        return cls._of(network.eval(), Vocabulary.load(folder / TOKENIZER))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.network.encoder.config.to_json_file(folder / CONFIG)
        self.batcher.vocabulary.save(folder / TOKENIZER)
        torch.save(self.network.state_dict(), folder / _WEIGHTS)

    @classmethod
    def _of(cls, network: EncoderNetwork, vocabulary: Vocabulary) -> "Model":
        opening, closing = vocabulary.enclosing_ids
        framing = replace(
            Framing(*_WINDOWS[network.encoder.config.model_type]), opening=opening, closing=closing
        )
        return cls(network, Batcher(vocabulary, framing))


def _without_pooler(config: PreTrainedConfig) -> dict[str, bool]:
    return {} if config.model_type == "modernbert" else {"add_pooling_layer": False}
