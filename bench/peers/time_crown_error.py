"""Time CROWN on the cases of `verify certify` that have two or more inputs.

The CPU time leaves out importing torch and tracing the model.
"""

from __future__ import annotations

import ast
import math
import operator
import time
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from lirpa import BoundActivation, register_custom_op  # isort: skip
import crown
import operations
import torch
from cases import Case, Layer, PeerError, Result, read_box, read_layers, time_cases
from torch import Tensor
from torch.nn import functional

OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


class BoundConvex(BoundActivation):
    """The chord above, and the tangent at the midpoint below. A subclass gives `slope`."""

    def bound_relax(self, x: Any, init: bool = False) -> None:
        low, high = x.lower, x.upper
        middle = (low + high) / 2
        tangent = self.slope(middle)
        rise = self.forward(high) - self.forward(low)
        chord = torch.where(high - low > 1e-9, rise / (high - low).clamp(min=1e-9), tangent)
        self.lw, self.lb = tangent, self.forward(middle) - tangent * middle
        self.uw, self.ub = chord, self.forward(low) - chord * low


class BoundElu(BoundConvex):
    """ELU with any positive parameter; it is not convex when the parameter exceeds 1."""

    def __init__(self, attr: Any = None, *args: Any, **kwargs: Any) -> None:
        super().__init__(attr, *args, **kwargs)
        self.scale = float(attr.get("alpha", 1.0))

    def forward(self, x: Tensor) -> Tensor:
        return functional.elu(x, self.scale)

    def slope(self, x: Tensor) -> Tensor:
        return torch.where(x < 0, self.scale * x.clamp(max=0).exp(), 1.0)

    def offsets(self, slope: Tensor, low: Tensor, high: Tensor) -> Tensor:
        """ELU(x) - slope * x at every point where it can be extremal."""
        tangent = (slope / self.scale).clamp(min=1e-300).log().clamp(low, high)
        points = torch.stack([low, high, torch.zeros_like(low).clamp(low, high), tangent])
        return self.forward(points) - slope * points

    def bound_relax(self, x: Any, init: bool = False) -> None:
        super().bound_relax(x)
        if self.scale > 1:
            offsets = self.offsets(self.uw, x.lower, x.upper)
            self.lw, self.lb, self.ub = self.uw, offsets.amin(0), offsets.amax(0)


class BoundSoftplus(BoundConvex):
    def forward(self, x: Tensor) -> Tensor:
        return functional.softplus(x, threshold=40)

    def slope(self, x: Tensor) -> Tensor:
        return x.sigmoid()


class Gelu(torch.nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return operations.activate("Gelu", x)


register_custom_op("onnx::Elu", BoundElu)
register_custom_op("onnx::Softplus", BoundSoftplus)


def number(value: str | float) -> float:
    return float(Fraction(value))


def linear(weights: Tensor, bias: Tensor | None = None) -> torch.nn.Linear:
    layer = torch.nn.Linear(weights.shape[1], weights.shape[0])
    layer.weight.data = weights
    layer.bias.data = torch.zeros(len(weights)) if bias is None else bias
    return layer


def activation(text: str) -> tuple[float, torch.nn.Module, float]:
    """(inner, core, outer) such that the activation is outer * core(inner * x)."""
    name, _, tail = text.partition(":")
    p = [number(value) for value in tail.split(",") if value]
    nn = torch.nn
    forms: dict[str, Callable[[], tuple[float, torch.nn.Module, float]]] = {
        "identity": lambda: (1.0, nn.Identity(), 1.0),
        "relu": lambda: (1.0, nn.ReLU(), 1.0),
        "leakyrelu": lambda: (1.0, nn.LeakyReLU(p[0]), 1.0),
        "elu": lambda: (1.0, nn.ELU(p[0]), 1.0),
        "celu": lambda: (1 / p[0], nn.ELU(), p[0]),
        "selu": lambda: (1.0, nn.ELU(p[1]), p[0]),
        "softplus": lambda: (p[0], nn.Softplus(), 1 / p[0]),
        "tanh": lambda: (1.0, nn.Tanh(), 1.0),
        "sigmoid": lambda: (1.0, nn.Sigmoid(), 1.0),
        "gelu": lambda: (1.0, Gelu(), 1.0),
    }
    if name not in forms:
        raise PeerError(f"no activation {name!r}")
    return forms[name]()


class Error(torch.nn.Module):
    """network - target on a box (polar coordinates for the disk)."""

    def __init__(self, layers: list[Layer], target: str, disk: bool) -> None:
        super().__init__()
        modules: list[torch.nn.Module] = []
        outer = 1.0
        for layer in layers:
            weights = outer * torch.tensor([[number(w) for w in row] for row in layer["weights"]])
            bias = torch.tensor([number(b) for b in layer["bias"]])
            inner, core, outer = activation(layer["activation"])
            modules += [linear(inner * weights, inner * bias), core]
        if outer != 1:
            modules.append(linear(outer * torch.eye(len(bias))))
        self.network = torch.nn.Sequential(*modules)
        self.disk = disk
        if target.startswith("rot:") and disk:
            target = f"r*cos({target[4:]}*t);r*sin({target[4:]}*t)"
        components = target.replace("^", "**").split(";")
        self.targets = [ast.parse(text.strip(), mode="eval").body for text in components]
        inputs = len(layers[0]["weights"][0])
        self.pick = torch.nn.ModuleList(linear(row[None]) for row in torch.eye(inputs))

    def evaluate(self, node: Any, names: dict[str, Any]) -> Any:
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.Name):
            return names[node.id]
        if isinstance(node, ast.UnaryOp):
            value = self.evaluate(node.operand, names)
            return -value if isinstance(node.op, ast.USub) else value
        if isinstance(node, ast.BinOp):
            left, right = self.evaluate(node.left, names), self.evaluate(node.right, names)
            return OPERATORS[type(node.op)](left, right)
        value = self.evaluate(node.args[0], names)
        return getattr(torch if isinstance(value, Tensor) else math, node.func.id)(value)

    def forward(self, point: Tensor) -> Tensor:
        coordinates = [pick(point) for pick in self.pick]
        names: dict[str, Any] = {"pi": math.pi}
        if self.disk:
            names["r"], names["t"] = radius, angle = coordinates
            coordinates = [radius * torch.cos(angle), radius * torch.sin(angle)]
            point = torch.cat(coordinates, 1)
        names.update(zip("xyz", coordinates))
        names.update((f"x{i + 1}", value) for i, value in enumerate(coordinates))
        parts = [self.evaluate(target, names) for target in self.targets]
        return self.network(point) - (torch.cat(parts, 1) if len(parts) > 1 else parts[0])


def value_and_gradient(error: Error, points: Tensor) -> tuple[Tensor, Tensor]:
    with torch.enable_grad():
        points = points.detach().requires_grad_()
        values = error(points).abs().amax(1)
        return values.detach(), torch.autograd.grad(values.sum(), points)[0]


def ascend(error: Error, points: Tensor, low: Tensor, high: Tensor, step: float) -> float:
    """The largest error met by projected sign-gradient ascent."""
    best = 0.0
    for i in range(60):
        values, gradient = value_and_gradient(error, points)
        best = max(best, values.max().item())
        points = (points + step * 0.85**i * (high - low) * gradient.sign()).clamp(low, high)
    return best


def sensitivity(error: Error, points: Tensor) -> Tensor:
    """Per input, the network's mean gradient with no cancellation in the first layer."""
    first = error.network[0]
    if error.disk:
        return torch.ones(2)
    with torch.enable_grad():
        hidden = first(points).requires_grad_()
        (gradient,) = torch.autograd.grad(error.network[1:](hidden).abs().sum(), hidden)
    return gradient.abs().mean(0) @ first.weight.abs()


@torch.no_grad()
def solve(case: Case, timeout: float) -> Result | None:
    disk = case["domain"] == "disk"
    sides = [(0, 1), (-math.pi, math.pi)] if disk else read_box(case["domain"])
    if len(sides) == 1:
        return None
    torch.manual_seed(0)
    error = Error(read_layers(case["net"]), case["target"], disk).eval().requires_grad_(False)
    low, high = torch.tensor([[float(end) for end in side] for side in sides]).T[:, None, :]
    tol = number(case["tol"])
    samples = low + (high - low) * torch.rand(256, len(sides))
    bounded = crown.trace(error, samples, {})

    def size(points: Tensor) -> Tensor:
        return error(points).abs().amax(1, keepdim=True)

    def bound(low: Tensor, high: Tensor) -> Tensor:
        below, above = crown.enclose(bounded, low, high, "CROWN")
        return torch.maximum(-below, above).amax(1, keepdim=True).nan_to_num(math.inf)

    start = time.process_time()
    points = crown.starting_points(low, high)
    best = ascend(error, points[size(points)[:, 0].topk(256).indices], low, high, 0.02)
    weight = sensitivity(error, samples).sqrt()  # Damped, since the target's curvature counts too.
    search = crown.Search(size, bound, lambda best: best * (1 + tol), weight, batch=2048)
    outcome = search.run(low, high, torch.tensor([best]), start + timeout)
    cpu = time.process_time() - start
    status = "ok" if outcome.finished else "timeout"
    return Result(status, cpu, outcome.boxes, str(outcome.attained.item()), str(outcome.upper.item()))


if __name__ == "__main__":
    time_cases(__doc__, solve)
