"""Writes COUNT random models of four inputs to FOLDER, made of blocks that onnxruntime fuses.
Usage: graphs.py FOLDER COUNT"""

import sys
from collections.abc import Callable

import numpy
import onnx
from onnx import helper, numpy_helper

WIDTH = 4


class Model:
    def __init__(self, seed: int) -> None:
        self.random = numpy.random.default_rng(seed)
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: list[onnx.TensorProto] = []

    def constant(self, value: object) -> str:
        self.tensors.append(numpy_helper.from_array(numpy.array(value, "f4"), f"c{len(self.tensors)}"))
        return self.tensors[-1].name

    def normal(self, *shape: int) -> str:
        return self.constant(self.random.normal(size=shape))

    def op(self, kind: str, *operands: str, **attributes: object) -> str:
        self.nodes.append(helper.make_node(kind, operands, [f"t{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def dense(self, x: str) -> str:
        return self.op("MatMul", x, self.normal(WIDTH, WIDTH))

    def offset(self, x: str) -> str:
        """A mean that is large against the spread is what a fused variance loses digits by."""
        return self.op("Add", self.dense(x), self.constant(self.random.choice([0, 3, 30])))

    def layer_norm(self, x: str) -> str:
        return self.op("LayerNormalization", self.offset(x), self.normal(WIDTH), self.normal(WIDTH))

    def spelled_layer_norm(self, x: str) -> str:
        x = self.offset(x)
        centred = self.op("Sub", x, self.op("ReduceMean", x, axes=[-1]))
        variance = self.op("ReduceMean", self.op("Pow", centred, self.constant(2)), axes=[-1])
        normal = self.op("Div", centred, self.op("Sqrt", self.op("Add", variance, self.constant(1e-5))))
        return self.op("Add", self.op("Mul", normal, self.normal(WIDTH)), self.normal(WIDTH))

    def softmax(self, x: str) -> str:
        return self.op(self.random.choice(["Softmax", "LogSoftmax"]), self.offset(x))

    def residual(self, x: str) -> str:
        return self.op("Add", self.dense(self.op("Tanh", x)), x)

    def gate(self, x: str) -> str:
        return self.op("Mul", x, self.op("Sigmoid", self.op("Mul", x, self.constant(1.702))))

    def tanh_gelu(self, x: str) -> str:
        cubic = self.op("Mul", self.op("Pow", x, self.constant(3)), self.constant(0.044715))
        inner = self.op("Mul", self.op("Add", x, cubic), self.constant(self.random.choice([0.79788456, 0.79788])))
        gate = self.op("Add", self.op("Tanh", inner), self.constant(1))
        return self.op("Mul", self.op("Mul", x, self.constant(self.random.choice([0.5, 0.500004]))), gate)

    def quotient(self, x: str) -> str:
        divisor = self.op("Add", self.op("Abs", self.dense(x)), self.constant(0.3))
        return self.op("Mul", self.op("Div", self.constant(1), self.op("Pow", divisor, self.constant(1.3))), x)

    def choice(self, x: str) -> str:
        other = self.dense(x)
        return self.op("Where", self.op("Greater", x, other), x, self.op("Min", other, self.normal(WIDTH)))

    def build(self, seed: int) -> onnx.ModelProto:
        blocks: list[Callable[[str], str]] = [
            self.layer_norm,
            self.spelled_layer_norm,
            self.softmax,
            self.residual,
            self.gate,
            self.tanh_gelu,
            self.quotient,
            self.choice,
        ]
        y = blocks[seed % len(blocks)]("x")
        for _ in range(self.random.integers(2)):
            y = blocks[self.random.integers(len(blocks))](y)
        ends = [[helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["n", 1, WIDTH])] for name in ("x", y)]
        graph = helper.make_graph(self.nodes, "model", *ends, self.tensors)
        return helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])


for seed in range(int(sys.argv[2])):
    onnx.save(Model(seed).build(seed), f"{sys.argv[1]}/{seed}.onnx")
