"""Runs MODEL on the float32 rows of stdin, and writes its outputs to stdout, once for each way:
in onnxruntime with no graph optimisation and with all. With a third argument it also runs in
PyTorch, which takes only files that this program wrote.
Usage: run.py MODEL INPUTS [pytorch]"""

import sys

import numpy
import onnxruntime


def in_onnxruntime(model: str, rows: numpy.ndarray, optimised: bool) -> numpy.ndarray:
    levels, options = onnxruntime.GraphOptimizationLevel, onnxruntime.SessionOptions()
    options.graph_optimization_level = levels.ORT_ENABLE_ALL if optimised else levels.ORT_DISABLE_ALL
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    session = onnxruntime.InferenceSession(model, options)
    shapes = {given.name: [n if isinstance(n, int) else 1 for n in given.shape] for given in session.get_inputs()}
    first, *others = session.get_inputs()
    if not others and first.shape and not isinstance(first.shape[0], int):
        outputs = session.run(None, {first.name: rows.reshape(-1, *shapes[first.name][1:])})
        return numpy.hstack([output.reshape(len(rows), -1) for output in outputs])
    ends = numpy.cumsum([numpy.prod(shape, dtype=int) for shape in shapes.values()])
    batch = ends[-1] // rows.shape[1]  # a fixed batch is filled with copies of one row

    def run(row: numpy.ndarray) -> numpy.ndarray:
        feed = {name: numpy.resize(part, shapes[name]) for name, part in zip(shapes, numpy.split(row, ends // batch))}
        return numpy.concatenate([output.reshape(batch, -1)[0] for output in session.run(None, feed)])

    return numpy.stack([run(row) for row in rows])


def in_pytorch(model: str, rows: numpy.ndarray) -> numpy.ndarray:
    import onnx  # these take seconds to load
    import torch
    from torch.nn import functional

    torch.set_num_threads(1)
    operators = {
        "Gemm": lambda x, w, b=None, transB=0: functional.linear(x, w if transB else w.T, b),
        "Add": torch.add,
        "Mul": torch.mul,
        "Div": torch.div,
        "Where": torch.where,
        "Clip": torch.clamp,
        "Relu": torch.relu,
        "Tanh": torch.tanh,
        "Sigmoid": torch.sigmoid,
        "PRelu": functional.prelu,
        "Softplus": functional.softplus,
        "Elu": functional.elu,
        "Celu": functional.celu,
        "LeakyRelu": lambda x, alpha: functional.leaky_relu(x, alpha),
        "Selu": lambda x, alpha, gamma: torch.ops.aten.elu(x, alpha, gamma),
        "Gelu": lambda x, approximate=b"none": functional.gelu(x, approximate=approximate.decode()),
    }
    graph = onnx.load(model).graph
    values = {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    values[graph.input[0].name] = torch.tensor(rows)
    for node in graph.node:
        attributes = {a.name: onnx.helper.get_attribute_value(a) for a in node.attribute}
        values[node.output[0]] = operators[node.op_type](*map(values.get, node.input), **attributes)
    return values[graph.output[0].name].numpy()


def main() -> None:
    model, inputs = sys.argv[1], int(sys.argv[2])
    rows = numpy.frombuffer(sys.stdin.buffer.read(), "<f4").reshape(-1, inputs)
    runs = [in_pytorch(model, rows)] if sys.argv[3:] else []
    runs += [in_onnxruntime(model, rows, optimised) for optimised in (False, True)]
    for outputs in runs:
        sys.stdout.buffer.write(outputs.astype("<f4").tobytes())


main()
