"""Runs MODEL on the float32 rows of stdin, and writes its outputs to stdout: once as a batch
with every graph optimisation, and once with none."""

import sys

import numpy
import onnxruntime

model, inputs = sys.argv[1], int(sys.argv[2])
rows = numpy.frombuffer(sys.stdin.buffer.read(), "<f4").reshape(-1, inputs)
levels = onnxruntime.GraphOptimizationLevel
for level in levels.ORT_ENABLE_ALL, levels.ORT_DISABLE_ALL:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level, options.intra_op_num_threads, options.log_severity_level = level, 1, 3
    session = onnxruntime.InferenceSession(model, options)
    (given,) = session.get_inputs()
    shape = [size if isinstance(size, int) else -1 for size in given.shape]
    for batch in [rows] if -1 in shape else rows:
        outputs = session.run(None, {given.name: batch.reshape(shape)})[0]
        sys.stdout.buffer.write(outputs.astype("<f4").tobytes())
