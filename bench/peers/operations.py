"""Torch operations that auto_LiRPA can trace, with tight relaxations. Every value has the shape (batch, width)."""

from __future__ import annotations

import csv
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lirpa import BoundActivation, register_custom_op  # isort: skip
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

Unary = Callable[[Tensor], Tensor]


def operation(name: str, function: Unary, bound: type[BoundActivation]) -> Unary:
    """`function` as a single traced node, which `bound` relaxes."""

    class Node(torch.autograd.Function):
        @staticmethod
        def symbolic(graph: Any, x: Any) -> Any:
            return graph.op(f"claims::{name}", x).setType(x.type())

        @staticmethod
        def forward(context: Any, x: Tensor) -> Tensor:
            return function(x)

    register_custom_op(f"claims::{name}", bound)
    return lambda x: Node.apply(x) if torch.jit.is_tracing() else function(x)


def turning_points(function: Unary) -> list[tuple[float, float]]:
    """The (place, value) of each local extreme on [-5, 5]. Only sin and cos have others."""
    x = torch.linspace(-5, 5, 200_001, dtype=torch.float64)
    y = function(x)
    turns = (y[1:-1] - y[:-2]) * (y[2:] - y[1:-1]) < 0
    return list(zip(x[1:-1][turns].tolist(), y[1:-1][turns].tolist()))


def smooth(name: str, function: Unary, second: Unary, period: float = 0) -> Unary:
    """A function bounded by its chord, shifted by width^2 / 8 times its extreme curvature."""
    turns = {f: turning_points(f)[: 2 if period else None] for f in (function, second)}

    def extremes(f: Unary, low: Tensor, high: Tensor) -> tuple[Tensor, Tensor]:
        left, right = f(low), f(high)
        least, most = torch.minimum(left, right), torch.maximum(left, right)
        for place, value in turns[f]:
            at = place + period * ((low - place) / period).ceil() if period else place
            inside = (low < at) & (at < high)
            least = torch.where(inside, least.clamp(max=value), least)
            most = torch.where(inside, most.clamp(min=value), most)
        return least, most

    class Bound(BoundActivation):
        def forward(self, x: Tensor) -> Tensor:
            return function(x)

        def interval_propagate(self, *v: Any) -> tuple[Tensor, Tensor]:
            return extremes(function, *v[0])

        def bound_relax(self, x: Any, init: bool = False) -> None:
            low, high = x.lower, x.upper
            if getattr(self, "relaxed", None) is low:  # Every backward pass asks again.
                return
            self.relaxed = low
            width, start = high - low, function(low)
            slope = (function(high) - start) / width.clamp(min=1e-12)
            least, most = extremes(second, low, high)
            below = start - slope * low - width**2 / 8 * most.clamp(min=0)
            above = start - slope * low - width**2 / 8 * least.clamp(max=0)
            least, most = extremes(function, low, high)
            flat = most - least < above - below  # On a wide interval, constants are closer.
            self.lw = self.uw = slope.masked_fill(flat, 0)
            self.lb, self.ub = torch.where(flat, least, below), torch.where(flat, most, above)

    return operation(name, function, Bound)


class BoundStep(BoundActivation):
    """ReLU's derivative: anything in [0, 1] where the sign is open."""

    def forward(self, x: Tensor) -> Tensor:
        return (x > 0).to(x)

    def bound_relax(self, x: Any, init: bool = False) -> None:
        self.lw = self.uw = torch.zeros_like(x.lower)
        self.lb, self.ub = self.forward(x.lower), self.forward(x.upper)


class BoundRoot(BoundActivation):
    """The square root of something that is never negative, though its loose bounds may be."""

    def forward(self, x: Tensor) -> Tensor:
        return x.clamp(min=0).sqrt()

    def bound_relax(self, x: Any, init: bool = False) -> None:
        low, high = self.forward(x.lower), self.forward(x.upper)
        total = (low + high).clamp(min=1e-12)
        self.lw, self.lb = 1 / total, low * high / total
        self.uw, self.ub = 1 / total, total / 4


def inverse_power(power: float, floor: float) -> Unary:
    """x^-power for x >= floor. auto_LiRPA's reciprocal fails once a loose bound reaches 0."""

    def function(x: Tensor) -> Tensor:
        return x.clamp(min=floor) ** -power

    class Bound(BoundActivation):
        def forward(self, x: Tensor) -> Tensor:
            return function(x)

        def interval_propagate(self, *v: Any) -> tuple[Tensor, Tensor]:
            return function(v[0][1]), function(v[0][0])

        def bound_relax(self, x: Any, init: bool = False) -> None:
            low, high = x.lower.clamp(min=floor), x.upper.clamp(min=floor)
            middle = (low + high) / 2
            self.lw = -power * function(middle) / middle
            self.uw = (function(high) - function(low)) / (high - low).clamp(min=1e-14)
            self.lb, self.ub = function(middle) - self.lw * middle, function(low) - self.uw * low

    return operation(f"Inverse{abs(hash((power, floor)))}", function, Bound)


def tanh_derivative(order: int) -> Unary:
    """Each derivative of tanh is a polynomial in tanh."""

    def derivative(x: Tensor) -> Tensor:
        t = x.tanh()
        s = 1 - t * t
        if order <= 2:
            return s if order == 1 else -2 * t * s
        return s * (4 - 6 * s) if order == 3 else t * s * (24 * s - 8)

    return derivative


def silu_second(x: Tensor) -> Tensor:
    s = x.sigmoid()
    return s * (1 - s) * (2 + x * (1 - 2 * s))


def gelu_second(x: Tensor) -> Tensor:
    return (2 - x * x) * (-x * x / 2).exp() / math.sqrt(2 * math.pi)


step = operation("Step", lambda x: (x > 0).to(x), BoundStep)
root = operation("Root", lambda x: x.clamp(min=0).sqrt(), BoundRoot)
inverse_above_one = inverse_power(1, 1)
tanh_first = smooth("TanhFirst", tanh_derivative(1), tanh_derivative(3))
tanh_second = smooth("TanhSecond", tanh_derivative(2), tanh_derivative(4))
SMOOTH = {
    "Tanh": smooth("Tanh", torch.tanh, tanh_derivative(2)),
    "Sigmoid": smooth("Sigmoid", torch.sigmoid, lambda x: tanh_derivative(2)(x / 2) / 8),
    "Softplus": smooth("Softplus", functional.softplus, lambda x: tanh_derivative(1)(x / 2) / 4),
    "Silu": smooth("Silu", functional.silu, silu_second),
    "Gelu": smooth("Gelu", functional.gelu, gelu_second),
    "Sin": smooth("Sin", torch.sin, lambda x: -x.sin(), 2 * math.pi),
    "Cos": smooth("Cos", torch.cos, lambda x: -x.cos(), 2 * math.pi),
    "Square": smooth("Square", torch.square, lambda x: torch.full_like(x, 2)),
}


def activate(name: str, x: Tensor) -> Tensor:
    return SMOOTH[name](x) if name in SMOOTH else getattr(torch, name.lower())(x)


def square(x: Tensor) -> Tensor:
    """Not x**2, which in float64 is traced to a Pow whose bounds can be wrong."""
    return activate("Square", x)


def slope(name: str, x: Tensor) -> Tensor:
    """The derivative of an activation."""
    if name == "Softplus":
        return activate("Sigmoid", x)
    return {"Tanh": tanh_first, "Relu": step}[name](x)


def linear(x: Tensor, weights: np.ndarray, bias: np.ndarray | None = None) -> Tensor:
    bias = np.zeros(len(weights)) if bias is None else bias
    return functional.linear(x, torch.tensor(weights), torch.tensor(bias))


def columns(x: Tensor) -> list[Tensor]:
    return [x[:, i : i + 1] for i in range(int(x.shape[1]))]


def join(*parts: Tensor) -> Tensor:
    return torch.cat(parts, 1)


def total(x: Tensor) -> Tensor:
    return linear(x, np.ones((1, int(x.shape[1]))))


def softmax(x: Tensor) -> Tensor:
    """Each probability as 1 / (1 + the sum of the others' odds against it)."""
    unit = np.eye(int(x.shape[1]))
    own, other = np.nonzero(1 - unit)
    odds = linear(x, unit[other] - unit[own]).exp()
    return inverse_above_one(linear(odds, unit[own].T) + 1)


def bilinear(path: Path) -> Callable[[Tensor, Tensor], Tensor]:
    """A table as a sum of products of ramps, of which only one varies within a cell."""
    with path.open() as file:
        header, *rows = csv.reader(file)
    ys, body = np.array(header[1:], float), np.array(rows, float)
    xs, entries = body[:, 0], body[:, 1:]

    def interpolate(x: Tensor, grid: np.ndarray, values: np.ndarray) -> Tensor:
        slopes = np.diff(values, axis=0) / np.diff(grid)[:, None]
        hinges = linear(x, np.ones((len(grid) - 1, 1)), -grid[:-1]).relu()
        return linear(hinges, np.diff(slopes, axis=0, prepend=0).T, values[0])

    def table(x: Tensor, y: Tensor) -> Tensor:
        rises = interpolate(x, xs, np.diff(entries, axis=1))
        ramps = interpolate(y, ys, np.tri(len(ys), len(ys) - 1, -1))
        return interpolate(x, xs, entries[:, :1]) + total(rises * ramps)

    return table
