"""CROWN with batched input splitting. It works in float64 without directed rounding, so it proves nothing."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lirpa import BoundedModule, BoundedTensor, PerturbationLpNorm  # isort: skip
import torch
from torch import Tensor
from torch.nn import functional


def trace(model: torch.nn.Module, samples: Tensor, options: dict[str, Any]) -> BoundedModule:
    options = {"sparse_intermediate_bounds": False, "sparse_features_alpha": False, **options}
    bounded = BoundedModule(model, samples[:1], bound_opts=options)
    mismatch = (bounded(samples) - model(samples)).abs().max().item()
    if not mismatch < 1e-6:
        raise ValueError(f"the traced model differs from the original by {mismatch:.1e}")
    return bounded


def enclose(bounded: BoundedModule, low: Tensor, high: Tensor, method: str) -> tuple[Tensor, Tensor]:
    """Bounds below and above each output, on each box."""
    region = BoundedTensor((low + high) / 2, PerturbationLpNorm(x_L=low, x_U=high))
    return bounded.compute_bounds(x=(region,), method=method)


def starting_points(low: Tensor, high: Tensor, count: int = 8192) -> Tensor:
    """Random points, with some on faces and edges, where errors peak."""
    return low + (high - low) * (1.4 * torch.rand(count, low.shape[1]) - 0.2).clamp(0, 1)


@dataclass
class Outcome:
    """Each objective's maximum lies between `attained` and `upper`."""

    finished: bool
    boxes: int
    attained: Tensor
    upper: Tensor


@dataclass
class Search:
    """Maximises some objectives. A tensor has a row for each box or point."""

    values: Callable[[Tensor], Tensor]  # A column for each objective.
    bound: Callable[[Tensor, Tensor], Tensor]  # Upper bounds on them, given the boxes' corners.
    threshold: Callable[[Tensor], Tensor]  # The bounds that close a box, given the best values.
    weight: Tensor  # The side that is longest when multiplied by this is halved.
    batch: int  # Boxes for each call of `bound`.

    def split(self, low: Tensor, high: Tensor, upper: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        while True:  # A call has a large fixed cost, so split until the batch is worth it.
            axis = functional.one_hot(((high - low) * self.weight).argmax(1), low.shape[1]).bool()
            centre = (low + high) / 2
            low = torch.cat([low, torch.where(axis, centre, low)])
            high = torch.cat([torch.where(axis, centre, high), high])
            upper = torch.cat([upper, upper])
            if len(upper) >= 64:
                return low, high, upper

    def run(self, lows: Tensor, highs: Tensor, best: Tensor, deadline: float) -> Outcome:
        """Starts from one box and the best values known, and stops at a time of the process."""
        uppers = torch.full((1, len(best)), math.inf)
        boxes, settled = 0, best
        while len(uppers) and time.process_time() < deadline:
            # Taking a fixed share of the queue keeps the cost of maintaining it negligible.
            count = min(max(self.batch // 2, len(uppers) // 16), len(uppers))
            worst = (uppers - best).amax(1).topk(count).indices
            rest = torch.ones(len(uppers), dtype=torch.bool).index_fill(0, worst, False)
            parts = [(lows[rest], highs[rest], uppers[rest])]
            for part in worst.split(self.batch // 2):
                low, high, upper = lows[part], highs[part], uppers[part]
                if time.process_time() < deadline:
                    low, high, upper = self.split(low, high, upper)
                    upper = torch.minimum(upper, self.bound(low, high))
                    best = torch.maximum(best, self.values((low + high) / 2).amax(0))
                    boxes += len(upper)
                parts.append((low, high, upper))
            lows, highs, uppers = (torch.cat(column) for column in zip(*parts))
            alive = (uppers > self.threshold(best)).any(1)
            settled = torch.cat([settled[None], best[None], uppers[~alive]]).amax(0)
            lows, highs, uppers = lows[alive], highs[alive], uppers[alive]
        return Outcome(not len(uppers), boxes, best, torch.cat([settled[None], uppers]).amax(0))
