"""Write a network as ONNX graphs in int8, and read one back from them.

The graphs are the only copy of the weights that ships, so each weight keeps its PyTorch name.
"""

import copy
import logging
import warnings
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from corefine.encode.facts import N_FACTS
from corefine.encode.folder import CONFIG, ENCODER_FORMAT, GRAPHS, TOKENIZER, copy_encoder
from corefine.encode.inputs import READ_SCHEMES
from corefine.train.encoder.batches import Batcher
from corefine.train.encoder.network import EncoderNetwork, resize
from corefine.train.encoder.outliers import INPUT_SCALE

# Seven bits: with eight, processors without VNNI overflow in ONNX Runtime's integer products.
_MATRIX_LEVELS, _TABLE_LEVELS = 63, 127
_LEAST_QUANTISED = 20_000
_PREFIX = "network."


def _rounded(rows: Tensor, levels: int) -> tuple[Tensor, Tensor]:
    scale = rows.abs().amax(1).clamp(min=1e-12) / levels
    return (rows / scale[:, None]).round().to(torch.int8), scale


class _Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.input_scale: Tensor | None
        self.register_buffer(INPUT_SCALE, getattr(linear, INPUT_SCALE, None))
        levels, scale = _rounded(linear.weight.data / getattr(linear, INPUT_SCALE, 1), _MATRIX_LEVELS)
        self.columns, self.scale = nn.Buffer(levels.T.contiguous()), nn.Buffer(scale)
        self.bias = linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        if self.input_scale is not None:
            inputs = inputs * self.input_scale
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (inputs, self.columns, self.scale, None, self.bias),
            dtype=inputs.dtype,
            shape=(*inputs.shape[:-1], len(self.scale)),
            version=1,
        )


class _Int8Embedding(nn.Module):
    def __init__(self, embedding: nn.Embedding) -> None:
        super().__init__()
        self.rows, self.scale = map(nn.Buffer, _rounded(embedding.weight.data, _TABLE_LEVELS))

    def forward(self, ids: Tensor) -> Tensor:
        return self.rows[ids].float() * self.scale[ids][..., None]


class _FusedAttention(nn.Module):
    """BERT's self-attention as one operator. A call holds one window, so there is no mask."""

    def __init__(self, attention: Any) -> None:
        super().__init__()
        self.query, self.key, self.value = attention.query, attention.key, attention.value
        self.heads = attention.query.out_features // attention.attention_head_size

    def forward(self, states: Tensor, *_: Any, **__: Any) -> tuple[Tensor, None]:
        query = self.query(states)
        mixed = torch.onnx.ops.symbolic(
            "com.microsoft::MultiHeadAttention",
            (query, self.key(states), self.value(states)),
            {"num_heads": self.heads},
            dtype=states.dtype,
            shape=query.shape,
            version=1,
        )
        return mixed, None


class _Graph(nn.Module):
    def __init__(self, network: EncoderNetwork, method: Callable[..., Any]) -> None:
        super().__init__()
        self.network, self._method = network, method

    def forward(self, *inputs: Tensor) -> Any:
        return self._method(self.network, *inputs)


def _for_export(network: EncoderNetwork) -> EncoderNetwork:
    network = copy.deepcopy(network).float().cpu().eval()
    for name, module in list(network.named_modules()):
        if name.endswith("attention.self"):
            network.set_submodule(name, _FusedAttention(module))
    for name, module in list(network.named_modules()):
        if isinstance(module, nn.Linear | nn.Embedding) and module.weight.numel() >= _LEAST_QUANTISED:
            small = _Int8Linear(module) if isinstance(module, nn.Linear) else _Int8Embedding(module)
            network.set_submodule(name, small)
    return network


def export_encoder(network: EncoderNetwork, batcher: Batcher, folder: Path, details: dict[str, Any]) -> None:
    """The network must be a BERT, as the student is."""
    network, size = _for_export(network), network.mix.out_features
    folder.mkdir(parents=True, exist_ok=True)

    def numbers(*shape: int) -> Tensor:
        return torch.zeros(shape, dtype=torch.int64)

    def vectors(count: int, width: int = size) -> Tensor:
        return torch.zeros(1, count, width)

    traced: dict[str, tuple[Callable[..., Any], tuple[Tensor, ...]]] = {
        "words": (EncoderNetwork.words, (numbers(1, 9), numbers(1, 9), numbers(1, 7), numbers(1, 7))),
        "mentions": (partial(EncoderNetwork.mentions, schemes=range(READ_SCHEMES)), (vectors(7),)),
        "spans": (EncoderNetwork.spans, (vectors(7), numbers(1, 5), numbers(1, 5))),
        "pairs": (
            EncoderNetwork.pairs,
            (vectors(5), vectors(7), numbers(11), numbers(11), vectors(11, N_FACTS)),
        ),
    }
    for name, (method, inputs) in traced.items():
        _write_graph(_Graph(network, method), inputs, folder / f"{name}.onnx")
    network.encoder.config.to_json_file(folder / CONFIG)
    batcher.vocabulary.save(folder / TOKENIZER)
    files = [CONFIG, TOKENIZER, *(f"{name}.onnx" for name in GRAPHS)]
    ENCODER_FORMAT.seal(
        folder, [folder / name for name in files], details | {"windows": asdict(batcher.framing)}
    )


def _write_graph(graph: _Graph, inputs: tuple[Tensor, ...], path: Path) -> None:
    # A batch holds one document; the next axis is its length.
    lengths = tuple({min(tensor.dim() - 1, 1): torch.export.Dim.DYNAMIC} for tensor in inputs)
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        # Optimising would fold weights into nameless constants. ONNX Runtime does it on loading.
        program = torch.onnx.export(
            graph.eval(), inputs, dynamic_shapes=(lengths,), opset_version=20, optimize=False, verbose=False
        )
    assert program is not None
    model = program.model_proto
    # The exporter notes stack traces, with the paths of this machine.
    for part in (
        model.graph,
        *model.graph.node,
        *model.graph.initializer,
        *model.graph.input,
        *model.graph.output,
    ):
        del part.metadata_props[:]
    del model.graph.value_info[:]
    used = {name for node in model.graph.node for name in node.input}
    weights = [weight for weight in model.graph.initializer if weight.name in used]
    model.graph.ClearField("initializer")
    model.graph.initializer.extend(weights)
    onnx.save(model, path)


def replace_weights(source: Path, network: EncoderNetwork, folder: Path) -> None:
    """Write the encoder at `source` anew, with the weights of a network that was imported from it."""
    weights = _for_export(network).state_dict(prefix=_PREFIX)
    copy_encoder(source, folder, fine_tuned=True, scheme=0)
    manifest = ENCODER_FORMAT.open(folder)
    for name in GRAPHS:
        model = onnx.load(source / f"{name}.onnx")
        for stored in model.graph.initializer:
            if stored.name in weights:
                stored.CopyFrom(numpy_helper.from_array(weights[stored.name].numpy(), stored.name))
        onnx.save(model, folder / f"{name}.onnx")
    ENCODER_FORMAT.seal(folder, [folder / name for name in manifest["files"]], manifest)


def import_encoder(folder: Path, dropout: float = 0.0) -> EncoderNetwork:
    """The network of an exported folder, with its weights as they were rounded."""
    ENCODER_FORMAT.open(folder, checksums=True)
    stored = {
        weight.name.removeprefix(_PREFIX): torch.tensor(numpy_helper.to_array(weight))
        for name in GRAPHS
        for weight in onnx.load(folder / f"{name}.onnx").graph.initializer
        if weight.name.startswith(_PREFIX)
    }
    for name in [name.removesuffix(".scale") for name in stored if name.endswith(".scale")]:
        levels = stored.pop(f"{name}.rows") if f"{name}.rows" in stored else stored.pop(f"{name}.columns").T
        stored[f"{name}.weight"] = (
            levels * stored.pop(f"{name}.scale")[:, None] * stored.get(f"{name}.{INPUT_SCALE}", 1)
        )
    config = AutoConfig.from_pretrained(folder)
    # Dropout inside attention would rule out its quick kernel.
    config.hidden_dropout_prob, config.attention_probs_dropout_prob = dropout / 2, 0.0
    network = EncoderNetwork(AutoModel.from_config(config, add_pooling_layer=False), dropout)
    # In a slimmed encoder, each layer has its own numbers of heads and neurons.
    for name, module in network.named_modules():
        if isinstance(module, nn.Linear):
            resize(module, stored[f"{name}.weight"], stored[f"{name}.bias"])
            if f"{name}.{INPUT_SCALE}" in stored:
                module.register_buffer(INPUT_SCALE, stored[f"{name}.{INPUT_SCALE}"])
    network.load_state_dict({name: stored[name] for name in network.state_dict()})
    return network
