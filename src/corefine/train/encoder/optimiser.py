"""AdamW, with a rate that rises briefly and then falls to nothing."""

from contextlib import AbstractContextManager

import torch
from torch import Tensor, nn

_WARM_UP = 0.06


def rate_share(done: float) -> float:
    """Of the highest rate, when this share of the steps is done."""
    return min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))


class Optimiser:
    def __init__(self, model: nn.Module, body: nn.Module, rates: tuple[float, float], steps: int) -> None:
        """`rates` are the highest for `body`, which is the pretrained part of `model`, and for the rest."""
        self._parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
        inner = set(body.parameters())
        groups = [
            {"params": [p for p in self._parameters if (p in inner) == is_body], "lr": rate}
            for is_body, rate in zip((True, False), rates, strict=True)
        ]
        self._adam = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
        self._schedule = torch.optim.lr_scheduler.LambdaLR(
            self._adam, lambda step: rate_share((step + 0.5) / steps)
        )

    def step(self, loss: Tensor) -> None:
        loss.backward()
        nn.utils.clip_grad_norm_(self._parameters, 1.0)
        self._adam.step()
        self._adam.zero_grad()
        self._schedule.step()


def half_precision(device: torch.device) -> AbstractContextManager[object]:
    """A processor without instructions for bfloat16 is quicker in float32."""
    is_quicker = device.type == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device.type, torch.bfloat16, enabled=is_quicker)
