"""Time CROWN on the `range` line of each claims file, as quantities.py restates it.

The CPU time leaves out importing torch and tracing the model.
"""

from __future__ import annotations

import math
import time

import crown  # isort: skip
import torch
from cases import Case, Result, time_cases
from objectives import Objectives
from torch import Tensor

TOLERANCE = 1e-3  # At each end, as a share of the spread.


@torch.no_grad()
def solve(case: Case, timeout: float) -> Result:
    torch.manual_seed(0)
    model = Objectives(case)
    quantity, sides = model.quantity, model.high - model.low
    inputs = sides.shape[1]
    samples = model.low + sides * (0.02 + 0.96 * torch.rand(64, inputs))
    bounded = crown.trace(model, samples, {"conv_mode": "matrix", "mul": {"middle": quantity.middle}})

    def bound(low: Tensor, high: Tensor) -> Tensor:
        """Upper bounds on Objectives.signed over each box."""
        below, above = crown.enclose(bounded, low, high, quantity.method)
        upper = torch.cat([-below[:, :1], above[:, :1]], 1).nan_to_num(math.inf, math.inf, math.inf)
        return upper.masked_fill((above[:, 1:] < 0).any(1, keepdim=True), -math.inf)

    def slack() -> Tensor:
        """Per input, the root of CROWN's excess on short segments along it."""
        reach = 0.02 * (sides * torch.eye(inputs) + 1e-6 * sides)[:, None, :]
        low, high = (samples - reach).flatten(0, 1), (samples + reach).flatten(0, 1)
        excess = (bound(low, high) - torch.maximum(model.signed(low), model.signed(high))).sum(1)
        weight = excess.nan_to_num(0, 0, 0).clamp(min=0).view(inputs, -1).mean(1).sqrt()
        return weight + 0.05 * weight.max() + 1e-12

    bound(samples, samples + 1e-3 * sides)  # The first call compiles; it belongs to the tracing.
    start = time.process_time()
    best, _ = model.climb(starts=8192, steps=60)
    weight = slack() / sides
    search = crown.Search(model.signed, bound, lambda best: best + TOLERANCE * best.sum(), weight, quantity.batch)
    outcome = search.run(model.low, model.high, best, start + timeout)
    cpu = time.process_time() - start
    below, above = outcome.upper.tolist()
    return Result("ok" if outcome.finished else "timeout", cpu, outcome.boxes, str(-below), str(above))


if __name__ == "__main__":
    time_cases(__doc__, solve)
