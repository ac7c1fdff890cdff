"""Finds where each runtime's activations err the most, measured in the shape of their entry in the
table. Usage: kernels.py STRIDE NAME...

It takes every STRIDE-th float32 of size 1/16 to 32, and fewer of the others up to 2^60. For each
activation, runtime and sign it prints: NAME RUNTIME Z OUTPUT."""

import sys
from collections.abc import Callable, Iterator

import numpy
import onnx.helper
import onnxruntime
import torch
from torch import Tensor
from torch.nn import functional

Kernel = Callable[[Tensor], Tensor]


def operator(name: str, **attributes: float | str) -> Kernel:
    return subgraph(onnx.helper.make_node(name, ["x"], ["y"], **attributes))


def subgraph(*nodes: onnx.NodeProto) -> Kernel:
    x, y = (onnx.helper.make_tensor_value_info(tensor, onnx.TensorProto.FLOAT, ["n"]) for tensor in "xy")
    graph = onnx.helper.make_graph(nodes, "kernel", [x], [y])
    model = onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", 20)], ir_version=9)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return lambda z: torch.from_numpy(session.run(None, {"x": z.numpy()})[0])


def describe(name: str) -> tuple[Kernel, Kernel, Kernel]:
    """Returns PyTorch's kernel, onnxruntime's, and the shape of the allowed error."""
    kind, _, parameter = name.partition(":")
    if kind == "gelu":
        mode = parameter or "none"
        return lambda z: functional.gelu(z, approximate=mode), operator("Gelu", approximate=mode), torch.abs
    b, flat = float(parameter or 1), torch.ones_like
    softplus = operator("Softplus")
    silu = subgraph(onnx.helper.make_node("Sigmoid", ["x"], ["s"]), onnx.helper.make_node("Mul", ["x", "s"], ["y"]))

    def relative(kernel: Kernel, op: str) -> tuple[Kernel, Kernel, Kernel]:
        return kernel, operator(op), lambda z: kernel(z).abs() + 2.0**-102  # for underflow

    return {
        "silu": (functional.silu, silu, torch.abs),
        "mish": (functional.mish, operator("Mish"), torch.abs),
        "hardswish": (functional.hardswish, operator("HardSwish"), torch.abs),
        "sin": (torch.sin, operator("Sin"), flat),
        "cos": (torch.cos, operator("Cos"), flat),
        "erf": (torch.erf, operator("Erf"), flat),
        "softsign": relative(functional.softsign, "Softsign"),
        "abs": relative(torch.abs, "Abs"),
        "exp": relative(torch.exp, "Exp"),
        "log": relative(torch.log, "Log"),
        "sqrt": relative(torch.sqrt, "Sqrt"),
        "reciprocal": relative(torch.reciprocal, "Reciprocal"),
        "elu": (lambda z: functional.elu(z, b), operator("Elu", alpha=b), flat),
        "celu": (lambda z: functional.celu(z, b), operator("Celu", alpha=b), flat),
        "selu": (functional.selu, operator("Selu"), lambda z: z.where(z > 0, 1)),
        "softplus": (lambda z: functional.softplus(z, b), lambda z: softplus(z * b) / b, lambda z: 8 / b + 6 * z.relu()),
        "tanh": (torch.tanh, operator("Tanh"), flat),
        "sigmoid": (torch.sigmoid, operator("Sigmoid"), flat),
    }[kind]


def without_onednn(kernel: Kernel) -> Kernel:
    def run(z: Tensor) -> Tensor:
        torch.backends.mkldnn.enabled = False
        output = kernel(z)
        torch.backends.mkldnn.enabled = True
        return output

    return run


def sizes(stride: int) -> Iterator[Tensor]:
    chunk = 1 << 15
    for exponent in range(-100, 60):
        first, step = (exponent + 127) << 23, stride if -4 <= exponent < 5 else 4099
        bits = torch.arange(first, first + (1 << 23), step, dtype=torch.int32)
        yield from bits.view(torch.float32).split(chunk)


def main() -> None:
    torch.set_num_threads(1)
    for name in sys.argv[2:]:
        pytorch, ort, shape = describe(name)
        kernels = {"pytorch": pytorch, "onnxruntime": ort}
        if name == "gelu":  # the only one that PyTorch hands to oneDNN
            kernels["pytorch-native"] = without_onednn(pytorch)
        if name == "silu":  # onnxruntime fuses the two nodes unless it is told not to
            sigmoid = operator("Sigmoid")
            kernels["onnxruntime-unfused"] = lambda z: z * sigmoid(z)
        for sign in (1,) if name in ("log", "sqrt") else (-1, 1):
            worst = dict.fromkeys(kernels, (-1.0, 0.0, 0.0))
            for size in sizes(int(sys.argv[1])):
                z = sign * size
                exact, unit = pytorch(z.double()), shape(z.double())
                for runtime, kernel in kernels.items():
                    output = kernel(z)
                    error = ((output - exact).abs() / unit).nan_to_num(numpy.inf)
                    error = error.where(exact.abs() <= 2.0**127, 0).numpy()  # beyond that there is no allowance
                    i = error.argmax()
                    worst[runtime] = max(worst[runtime], (error[i], z[i].item(), output[i].item()))
            for runtime, (_, z, output) in worst.items():
                print(name, runtime, z, output, flush=True)


main()
