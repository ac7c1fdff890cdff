"""The ONNX files of the claims, and their derivatives, in the operations of operations.py."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from operations import activate, inverse_power, join, linear, slope, softmax, square, tanh_first, tanh_second, total
from torch import Tensor


class Network:
    """An ONNX file in float64. It takes the input tensors and returns the outputs joined."""

    def __init__(self, path: Path) -> None:
        self.path = path
        graph = onnx.load(path).graph
        self.inputs = [value.name for value in graph.input]
        self.outputs = [value.name for value in graph.output]
        self.width = graph.input[0].type.tensor_type.shape.dim[-1].dim_value
        arrays = {tensor.name: tensor for tensor in graph.initializer}
        self.nodes: dict[str, tuple[str, list[str]]] = {}
        for node in graph.node:
            kind, inputs = node.op_type, list(node.input)
            attributes = {a.name: helper.get_attribute_value(a) for a in node.attribute}
            if kind == "Constant":
                arrays[node.output[0]] = attributes["value"]
                continue
            if kind == "Mul" and self.nodes.get(inputs[1]) == ("Sigmoid", inputs[:1]):
                del self.nodes[inputs[1]]
                kind, inputs = "Silu", inputs[:1]
            elif kind == "Where":  # Softplus's switch at 20, which torch's makes too.
                del self.nodes[inputs[0]]
                kind, inputs = self.nodes.pop(inputs[2])
            elif kind == "LayerNormalization":
                self.epsilon = attributes["epsilon"]
                self.inverse_root = inverse_power(0.5, self.epsilon)
            self.nodes[node.output[0]] = (kind, inputs)
        self.constants = {k: numpy_helper.to_array(v).astype(float) for k, v in arrays.items()}

    def apply(self, kind: str, *x: Any) -> Tensor:
        if kind == "Gemm":
            return linear(*x)
        if kind == "MatMul":
            return linear(x[0], x[1].T)
        if kind == "Concat":
            return join(*x)
        if kind == "Slice":
            return x[0][:, int(x[1][0]) : int(min(x[2][0], int(x[0].shape[1])))]
        if kind == "Softmax":
            return softmax(x[0])
        if kind == "LayerNormalization":
            width = len(x[1])
            centred = linear(x[0], np.eye(width) - 1 / width)
            variance = total(square(centred)) * (1 / width) + self.epsilon
            return linear(centred * self.inverse_root(variance), np.diag(x[1]), x[2])
        if kind == "Div":
            kind, x = "Mul", (x[0], 1 / x[1])
        if kind in ("Add", "Sub", "Mul"):
            left, right = (v if isinstance(v, Tensor) else torch.tensor(v) for v in x)
            return getattr(torch, kind.lower())(left, right)
        return activate(kind, x[0])

    def __call__(self, *inputs: Tensor) -> Tensor:
        values: dict[str, Any] = {**self.constants, **dict(zip(self.inputs, inputs))}
        for name, (kind, names) in self.nodes.items():
            values[name] = self.apply(kind, *(values[n] for n in names))
        outputs = [values[name] for name in self.outputs]
        return join(*outputs) if len(outputs) > 1 else outputs[0]

    def layers(self) -> list[tuple[np.ndarray, np.ndarray, str]]:
        """A plain chain as (weights, bias, activation), with its normalisation folded in."""
        layers, weights, bias = [], np.eye(self.width), np.zeros(self.width)
        for kind, names in self.nodes.values():
            c = [self.constants[name] for name in names[1:]]
            if kind == "Gemm":
                weights, bias = c[0] @ weights, c[0] @ bias + c[1]
            elif kind in ("Add", "Sub"):
                bias = bias + c[0] if kind == "Add" else bias - c[0]
            elif kind in ("Mul", "Div"):
                factor = c[0] if kind == "Mul" else 1 / c[0]
                weights, bias = factor.reshape(-1, 1) * weights, factor * bias
            else:
                layers.append((weights, bias, kind))
                weights, bias = np.eye(len(bias)), np.zeros(len(bias))
        return [*layers, (weights, bias, "Identity")]

    def gradient(self, x: Tensor) -> Tensor:
        """Of a plain chain with one output, in reverse mode. JacobianOP is slower."""
        *hidden, (last, _, _) = self.layers()
        slopes = []
        for weights, bias, kind in hidden:
            z = linear(x, weights, bias)
            x = activate(kind, z)
            slopes.append(slope(kind, z))
        gradient = linear(slopes.pop(), hidden.pop()[0].T * last)
        while slopes:
            gradient = linear(gradient * slopes.pop(), hidden.pop()[0].T)
        return gradient

    def jet(self, x: Tensor, axes: Sequence[int]) -> tuple[Tensor, list[Tensor], Tensor]:
        """Of a tanh chain, in forward mode: u, each u_i, and the sum of u_ii over `axes`."""
        (first, bias, _), (weights, next_bias, _), *rest = self.layers()
        z = linear(x, first, bias)
        d = [linear(tanh_first(z), weights * column) for column in first.T]
        dd = linear(tanh_second(z), weights * (first[:, axes] ** 2).sum(1))
        z = linear(activate("Tanh", z), weights, next_bias)
        for weights, bias, _ in rest:
            s, squares = tanh_first(z), [square(d[i]) for i in axes]
            dd = linear(s * dd + tanh_second(z) * sum(squares[1:], squares[0]), weights)
            d = [linear(s * part, weights) for part in d]
            z = linear(activate("Tanh", z), weights, bias)
        return z, d, dd

    def at_origin(self) -> float:
        return self(torch.zeros(1, self.width)).item()
