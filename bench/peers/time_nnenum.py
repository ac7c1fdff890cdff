"""Time nnenum on VNN-LIB instances, on one thread. It does not account for rounding.

Prints one JSON line an instance. `cpu` leaves out the time that Python takes to import it.
NNENUM names the `src` folder of a copy of stanleybak/nnenum. NNENUM_PYTHON names a Python with
numpy<2, scipy, threadpoolctl, onnx, onnxruntime, skl2onnx, swiglpk and termcolor (all on conda-forge).
"""
import argparse
import contextlib
import csv
import json
import os
import resource
import signal
import subprocess
import tempfile
from pathlib import Path

ANSWERS = {"holds": "unsat", "violated": "sat"}


def cpu_seconds(arguments: list[str], limit: int) -> float:
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    environment = {**os.environ, **one_thread, "PYTHONPATH": os.environ["NNENUM"]}
    child = subprocess.Popen(
        [os.environ.get("NNENUM_PYTHON", "python3"), *arguments], env=environment, start_new_session=True,
        stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (limit, limit)))
    _, _, usage = os.wait4(child.pid, 0)
    with contextlib.suppress(ProcessLookupError):
        os.killpg(child.pid, signal.SIGKILL)  # its helper process outlives a time-out
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("instances", type=Path, help="a CSV file with a network and a property in each row")
    parser.add_argument("--timeout", type=int, default=116, help="CPU seconds for one instance")
    parser.add_argument("--every", type=int, default=1, help="take every Nth instance")
    options = parser.parse_args()
    startup = min(cpu_seconds(["-c", "import nnenum.nnenum"], 60) for _ in range(3))
    folder = options.instances.parent
    for net, claim, *_ in list(csv.reader(options.instances.read_text().splitlines()))[::options.every]:
        with tempfile.NamedTemporaryFile("r") as out:
            arguments = ["-m", "nnenum.nnenum", str(folder / net), str(folder / claim), "3600", out.name, "1"]
            cpu = cpu_seconds(arguments, options.timeout)
            answer = ANSWERS.get(out.read().strip(), "none")
        result = {"net": net, "property": claim, "answer": answer, "cpu": round(max(cpu - startup, 0), 3)}
        print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
