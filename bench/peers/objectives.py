"""The two ends of a claims file's range, as maxima.

Run on a file of cases, it prints the values that sampling and local search attain in float64, rounded
inward, and where. They are the references of that file, and owe nothing to `verify`.
"""

from __future__ import annotations

import json
import math
import re
import sys
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from pathlib import Path

import crown  # isort: skip
import quantities
import torch
from cases import Case, chosen_cases
from operations import join
from onnx_network import Network
from torch import Tensor


def read_inputs(path: Path) -> Tensor:
    """The least and the greatest corner of the box."""
    lines = re.findall(r"^input (.+) in \[(.+),(.+)\]", path.read_text(), re.MULTILINE)
    sides = [[float(low), float(high)] for names, low, high in lines for _ in names.split(",")]
    return torch.tensor(sides).T[:, None, :]


class Objectives(torch.nn.Module):
    """A case's quantity, followed by its `where` if it has one."""

    def __init__(self, case: Case) -> None:
        super().__init__()
        restate = getattr(quantities, case["name"].replace("-", "_"))
        self.quantity: quantities.Quantity = restate(Network(case["file"].with_suffix(".onnx")))
        self.low, self.high = read_inputs(case["file"])

    def forward(self, point: Tensor) -> Tensor:
        value, where = self.quantity.value(point), self.quantity.where
        return join(value, where(point)) if where else value

    def signed(self, points: Tensor) -> Tensor:
        """Rows (-value, value), so that both ends are maxima; -inf outside `where`."""
        outputs = self(points)
        outside = (outputs[:, 1:] < 0).any(1, keepdim=True)
        return join(-outputs[:, :1], outputs[:, :1]).masked_fill(outside, -math.inf)

    def climb(self, starts: int, steps: int) -> tuple[Tensor, Tensor]:
        """(-min, max) by local search from the best of many points, and the two points."""
        points = crown.starting_points(self.low, self.high, starts)
        best, chosen = self.signed(points).topk(64, dim=0)
        points = points[chosen]
        for i in range(steps):  # Without gradients, which vanish or mislead at kinks and boundaries.
            step = 0.03 * 0.92**i * (self.high - self.low) * torch.randn_like(points)
            trial = (points + step).clamp(self.low, self.high)
            values = self.signed(trial.flatten(0, 1)).view(-1, 2, 2).diagonal(dim1=1, dim2=2)
            points = torch.where((values > best)[..., None], trial, points)
            best = torch.maximum(best, values)
        return best.amax(0), points[best.argmax(0), [0, 1]]


def reference(case: Case) -> dict[str, str | list[str]]:
    torch.manual_seed(0)
    (below, above), points = Objectives(case).climb(starts=200_000, steps=200)
    least_at, greatest_at = ([f"{x:.13g}" for x in point] for point in points.tolist())
    return {
        "min": f"{Context(7, ROUND_CEILING).create_decimal(-below.item()):e}",
        "min_at": least_at,
        "max": f"{Context(7, ROUND_FLOOR).create_decimal(above.item()):e}",
        "max_at": greatest_at,
    }


if __name__ == "__main__":
    for case in chosen_cases(Path(sys.argv[1]), sys.argv[2:]):
        print(json.dumps({"name": case["name"], "ranges": [reference(case)]}), flush=True)
