"""Checks ONNX files and runs them in onnxruntime, for `make onnx-check`.

Reads a JSON list of {"path", "check", "at"} and prints the list of their outputs.
"""

import json
import sys

import numpy as np
import onnx
import onnxruntime


def run(path: str, check: bool, at: list[float]) -> list[float]:
    if check:
        onnx.checker.check_model(path, full_check=True)
    session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
    (declared,) = session.get_inputs()
    shape = [size if isinstance(size, int) else 1 for size in declared.shape]
    # A fixed batch is filled with copies of the point.
    batch = np.resize(np.array(at, dtype=np.float32), shape)
    (outputs,) = session.run(None, {declared.name: batch})
    return outputs.reshape(batch.size // len(at), -1)[-1].tolist()


if __name__ == "__main__":
    onnxruntime.set_default_logger_severity(3)
    json.dump([run(**case) for case in json.load(sys.stdin)], sys.stdout)
