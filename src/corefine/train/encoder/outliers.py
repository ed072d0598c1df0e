"""Shrink the few huge inputs of a matrix before they are rounded (SmoothQuant, Xiao et al. 2023).

ONNX Runtime rounds all inputs of a product to the same 256 levels. One that is twenty times the size of the
rest leaves them a dozen levels.
"""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from corefine.train.encoder.batches import Batch
from corefine.train.encoder.network import EncoderNetwork

INPUT_SCALE = "input_scale"
"""A buffer of a linear layer. The export multiplies the inputs by it, and divides the weights."""
_ORDINARY_SHARE = 0.9
_STRENGTH = 0.8
# The multiplication takes time too.
_LEAST_GAIN = 2.0


@torch.no_grad()
def mark_outliers(network: EncoderNetwork, batches: Iterable[Batch]) -> None:
    """The network's own answers stay as they are."""
    linears = [m for m in (*network.encoder.modules(), network.mix) if isinstance(m, nn.Linear)]
    largest = {linear: torch.zeros(linear.in_features) for linear in linears}

    def watch(linear: nn.Linear, inputs: tuple[Tensor]) -> None:
        largest[linear] = largest[linear].maximum(inputs[0].flatten(0, -2).abs().amax(0))

    hooks = [linear.register_forward_pre_hook(watch) for linear in linears]
    for batch in batches:
        network.words(*batch[:-1])
    for hook in hooks:
        hook.remove()
    for linear, sizes in largest.items():
        scale = (sizes / sizes.quantile(_ORDINARY_SHARE)).clamp(min=1) ** -_STRENGTH
        if _LEAST_GAIN * scale.min() < 1:
            linear.register_buffer(INPUT_SCALE, scale)
