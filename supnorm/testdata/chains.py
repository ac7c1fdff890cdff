"""Writes COUNT random chains of operators into FOLDER, to set off onnxruntime's rewrites.
Usage: chains.py FOLDER COUNT"""

import random
import sys

import numpy
import onnx
from onnx import helper, numpy_helper

WIDTH = 4


class Chain:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self.image = self.random.random() < 0.4  # then the matrices are convolutions
        self.neurons = (WIDTH, 1, 1) if self.image else (WIDTH,)

    def node(self, operator: str, *operands: str | float | numpy.ndarray, **attributes: float | str) -> str:
        names = [x if isinstance(x, str) else self.constant(x) for x in operands]
        self.nodes.append(helper.make_node(operator, names, [f"t{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def constant(self, value: float | numpy.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(numpy.asarray(value, "f4"), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def numbers(self, *shape: int) -> numpy.ndarray:
        size = self.random.choice([1, 1, 1, 1e-3, 1e3])
        return size * numpy.reshape([self.random.gauss() for _ in range(int(numpy.prod(shape)))], shape)

    def near(self, value: float) -> float:
        return value * (1 + self.random.choice([0, self.random.uniform(-1.4e-5, 1.4e-5)]))

    def matrix(self, x: str) -> str:
        bias = [self.numbers(WIDTH)][: self.random.randrange(2)]
        if self.image:
            return self.node("Conv", x, self.numbers(WIDTH, WIDTH, 1, 1), *bias)
        if not bias:
            return self.node("MatMul", x, self.numbers(WIDTH, WIDTH))
        return self.node("Gemm", x, self.numbers(WIDTH, WIDTH), *bias, alpha=self.near(1.0), beta=self.near(1.0))

    def arithmetic(self, x: str) -> str:
        operator = self.random.choice(["Add", "Sub", "Mul", "Div"])
        neutral = self.near(1) - (operator in ("Add", "Sub"))
        operands = [x, self.random.choice([neutral, self.numbers(), self.numbers(*self.neurons)])]
        if operator != "Div":
            self.random.shuffle(operands)
        return self.node(operator, *operands)

    def normalization(self, x: str) -> str:
        scale, bias, mean, deviation = (self.numbers(WIDTH) for _ in range(4))
        return self.node("BatchNormalization", x, scale, bias, mean, deviation**2, epsilon=1e-5)

    def activation(self, x: str) -> str:
        names = "Relu LeakyRelu Elu Celu Selu Softplus Tanh Sigmoid HardSigmoid Gelu"
        return self.node(self.random.choice(names.split()), x)

    def clip(self, x: str) -> str:
        return self.node("Clip", self.random.choice([x, self.node("Relu", x)]), self.numbers(), self.numbers())

    def gelu(self, x: str) -> str:
        gate = self.node("Add", self.node("Erf", self.node("Div", x, self.near(2**0.5))), 1)
        if self.random.randrange(2):
            return self.node("Mul", self.node("Mul", x, 0.5), gate)
        return self.node("Mul", self.node("Mul", x, gate), self.near(0.5))

    def model(self) -> onnx.ModelProto:
        steps = [self.matrix, self.arithmetic] * 2 + [self.normalization, self.activation, self.clip, self.gelu]
        y = "x"
        for step in self.random.choices(steps, k=self.random.randint(1, 5)):
            y = step(y)
        ends = [[helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["n", *self.neurons])] for name in ("x", y)]
        graph = helper.make_graph(self.nodes, "chain", *ends, self.constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)


for seed in range(int(sys.argv[2])):
    onnx.save(Chain(seed).model(), f"{sys.argv[1]}/{seed}.onnx")
