"""Time arb_baseline.c, a rigorous branch and bound, on cases of `verify certify`.

The CPU time leaves out compiling and reading the problem. It needs Debian's gcc and libflint-arb-dev.
"""

from __future__ import annotations

import ast
import hashlib
import json
import os
import re
import shutil
import subprocess
import tempfile
from fractions import Fraction
from pathlib import Path

from cases import Case, Layer, PeerError, Result, read_box, read_layers, time_cases

COMPILE = ["-O2", "-lflint-arb", "-lflint", "-lmpfr", "-lgmp", "-lm"]
OPERATORS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div"}
FUNCTIONS = {name: name for name in ("sin", "cos", "exp", "log", "sqrt")}
FUNCTIONS |= {name: f"act {name}" for name in ("abs", "relu", "tanh", "sigmoid")}
PARAMETER_COUNTS = {"identity": 0, "relu": 0, "tanh": 0, "sigmoid": 0, "selu": 2}
PARAMETER_COUNTS |= {"leakyrelu": 1, "elu": 1, "celu": 1, "softplus": 1}


def activation_words(text: str) -> str:
    name, _, tail = text.partition(":")
    parameters = [str(Fraction(value)) for value in tail.split(",") if value]
    if PARAMETER_COUNTS.get(name) != len(parameters):
        raise PeerError(f"bad activation {text!r}")
    return " ".join([name, *parameters])


def postfix(expression: str, names: dict[str, str]) -> str:
    """Translate an expression; `names` gives the postfix form of each variable."""
    source = expression.replace("^", "**").strip()

    def power(base: str, exponent: str) -> str:
        match = re.fullmatch(r"const (\d+)( neg)?", exponent)
        if not match:
            return f"{base} log {exponent} mul exp"
        positive = {"0": "const 1", "1": base}.get(match[1], f"{base} pow {match[1]}")
        return f"const 1 {positive} div" if match[2] else positive

    def walk(node: ast.expr) -> str:
        text = ast.get_source_segment(source, node) or ""
        match node:
            case ast.Constant(int() | float()):
                return f"const {Fraction(text)}"
            case ast.Name(name) if name in names:
                return names[name]
            case ast.UnaryOp(ast.UAdd(), operand):
                return walk(operand)
            case ast.UnaryOp(ast.USub(), operand):
                return f"{walk(operand)} neg"
            case ast.BinOp(left, ast.Pow(), right):
                return power(walk(left), walk(right))
            case ast.BinOp(left, operator, right) if type(operator) in OPERATORS:
                return f"{walk(left)} {walk(right)} {OPERATORS[type(operator)]}"
            case ast.Call(ast.Name(name), [argument], []) if name in FUNCTIONS:
                return f"{walk(argument)} {FUNCTIONS[name]}"
        raise PeerError(f"cannot translate {text!r} in the target")

    return walk(ast.parse(source, mode="eval").body)


def polar(turns: int) -> list[str]:
    """r cos(turns pi t) and r sin(turns pi t) for the parameters r and t."""
    return [f"var 0 var 1 const {turns} pi mul mul {function} mul" for function in ("cos", "sin")]


def target_formulas(target: str, inputs: list[str], disk: bool) -> list[str]:
    name, _, parameter = target.partition(":")
    if name == "rot":
        if not disk:
            raise PeerError("the target rot:K needs the domain disk")
        return polar(int(parameter))
    if name in PARAMETER_COUNTS:
        return [f"{formula} act {activation_words(target)}" for formula in inputs]
    names = {"pi": "pi", **dict(zip("xyz", inputs))}
    names |= {f"x{i + 1}": formula for i, formula in enumerate(inputs)}
    return [postfix(component, names) for component in target.split(";")]


def arb_problem(case: Case, layers: list[Layer]) -> str:
    """The case in the format described at the top of arb_baseline.c."""
    disk = case["domain"] == "disk"
    box = read_box("[0,1]x[-1,1]" if disk else case["domain"])
    inputs = polar(1) if disk else [f"var {i}" for i in range(len(box))]
    targets = target_formulas(case["target"], inputs, disk)
    if (len(inputs), len(targets)) != (len(layers[0]["weights"][0]), len(layers[-1]["bias"])):
        raise PeerError("the domain or the target does not have the network's dimensions")
    lines = [str(len(box)), *(f"{low} {high}" for low, high in box), str(len(layers))]
    for layer in layers:
        weights = layer["weights"]
        lines.append(f"{len(weights)} {len(weights[0])} {activation_words(layer['activation'])}")
        for row, bias in zip(weights, layer["bias"]):
            lines.append(" ".join(str(Fraction(value)) for value in [*row, bias]))
    lines += [f"{formula} end" for formula in inputs + targets]
    return "\n".join(lines) + "\n"


def build_baseline() -> Path:
    """Compile arb_baseline.c, unless this version is already in the user's cache."""
    source = Path(__file__).with_name("arb_baseline.c")
    cache = Path(tempfile.gettempdir()) / f"arb-baseline-{os.getuid()}"
    cache.mkdir(mode=0o700, exist_ok=True)
    if cache.lstat().st_uid != os.getuid():
        raise PeerError(f"{cache} belongs to another user; set TMPDIR")
    program = cache / hashlib.sha256(source.read_bytes() + repr(COMPILE).encode()).hexdigest()[:16]
    if program.exists():
        return program
    if not shutil.which("gcc"):
        raise PeerError("gcc is missing: apt-get install gcc libflint-arb-dev")
    draft = program.with_suffix(f".{os.getpid()}")
    command = ["gcc", str(source), "-o", str(draft), *COMPILE]
    build = subprocess.run(command, capture_output=True, text=True)
    if build.returncode:
        missing = re.search(r"\.h: No such file|cannot find -l", build.stderr)
        reason = "Arb is missing: apt-get install libflint-arb-dev" if missing else "gcc failed"
        raise PeerError(f"{reason}\n{build.stderr.strip()}")
    return draft.replace(program)


def solve(case: Case, timeout: float) -> Result:
    problem = arb_problem(case, read_layers(case["net"]))
    command = [str(build_baseline()), str(case["tol"]), str(timeout)]
    run = subprocess.run(command, input=problem, capture_output=True, text=True)
    if run.returncode:
        raise PeerError(run.stderr.strip() or f"arb_baseline ended with status {run.returncode}")
    return Result(**json.loads(run.stdout))


if __name__ == "__main__":
    time_cases(__doc__, solve)
