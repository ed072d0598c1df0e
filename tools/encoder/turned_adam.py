"""Adam in the principal axes of each matrix's slopes (SOAP, Vyas et al. 2024, on one side only).

A few directions of a BERT's states hold most of their size. Plain Adam must go slowly for their sake; this
one gives each direction its own pace, and so learns more from the little text that a CPU can read.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

_BETAS = 0.9, 0.98
_GATHER_EVERY, _TURN_EVERY = 3, 30
_MEMORY = 0.95


class TurnedAdam:
    def __init__(self, parameters: Iterable[Tensor], state_size: int) -> None:
        """A matrix is turned on its side that has `state_size`, the inputs' if both have."""
        self._states = [_State(parameter, state_size) for parameter in parameters]
        self._steps = 0

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Uses up the slopes that the parameters hold."""
        torch.nn.utils.clip_grad_norm_([state.parameter for state in self._states], 1.0)
        self._steps += 1
        for state in self._states:
            state.step(rate, self._steps)


class _State:
    def __init__(self, parameter: Tensor, state_size: int) -> None:
        self.parameter = parameter
        self._is_flipped = parameter.shape[-1] != state_size
        self._mean, self._square = (torch.zeros(self._facing(parameter).shape) for _ in range(2))
        self._axes, self._moments = torch.eye(state_size), torch.zeros(state_size, state_size)

    def step(self, rate: float, number: int) -> None:
        assert self.parameter.grad is not None
        slopes, self.parameter.grad = self._facing(self.parameter.grad), None
        is_matrix = slopes.dim() == 2
        if is_matrix:
            self._follow(slopes, number)
            slopes = slopes @ self._axes
        self._mean.lerp_(slopes, 1 - _BETAS[0])
        self._square.lerp_(slopes.square(), 1 - _BETAS[1])
        move = self._mean / self._square.sqrt().add_(1e-9)
        size = rate * (1 - _BETAS[1] ** number) ** 0.5 / (1 - _BETAS[0] ** number)
        self._facing(self.parameter).sub_(move @ self._axes.T if is_matrix else move, alpha=size)

    def _follow(self, slopes: Tensor, number: int) -> None:
        is_early = number <= _GATHER_EVERY
        if is_early or number % _GATHER_EVERY == 0:
            self._moments.addmm_(slopes.T, slopes, beta=_MEMORY)
        if is_early or number % _TURN_EVERY == 0:
            axes = torch.linalg.eigh(self._moments).eigenvectors
            turn, self._axes = self._axes.T @ axes, axes
            self._mean, self._square = self._mean @ turn, self._square @ turn.square()

    def _facing(self, tensor: Tensor) -> Tensor:
        return tensor.T if self._is_flipped and tensor.dim() == 2 else tensor
