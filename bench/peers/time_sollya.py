"""Time Sollya on the cases of elu-chain-90. A chain of 900 layers takes it far too long.

It is handed one smooth formula for each interval between nominal kinks, whose positions are not
certified, so it solves an easier problem than Arb does. Below a tolerance of 1e-12 its lower bound
is a numerical estimate (dirtyinfnorm). It needs Debian's sollya.
"""

from __future__ import annotations

import math
import re
import resource
import shutil
import subprocess
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction

from cases import Case, Layer, PeerError, Result, read_layers, time_cases

SERVED = ("elu-chain-90.json", "leakyrelu:0.1", "[-9,0]")


def sollya_script(case: Case, layers: list[Layer]) -> str:
    """One bound per smooth piece of an ELU chain for LeakyReLU.

    On piece n the first n ELUs are on their exponential branch. The error is divided by
    the slope so that it has the form f - x, which supnorm needs.
    """
    slope = Fraction(case["target"].removeprefix("leakyrelu:"))
    shift, tol = Fraction(layers[1]["bias"][0]), Fraction(case["tol"])
    if tol > 1e-12:
        setup = "prec = 100!;"
        enclose = "r = supnorm(x, f, piece, absolute, tol / 2);"
    else:  # At high accuracy it is faster to guess the bound and then verify it.
        setup = "prec = 200!; diam = 1b-200!; points = 11!;"
        enclose = (
            "guess = dirtyinfnorm(f - x, piece); limit = max(guess, low) * (1 + tol / 2);"
            "if checkinfnorm(f - x, piece, limit) then r = [guess; limit] else r = [guess; infty];"
        )
    lines = ["verbosity = 0!; roundingwarnings = off!;", setup]
    lines.append(f"tol = {tol}; shift = {shift}; slope = {slope}; z = x; low = 0; high = 0;")
    for n, layer in enumerate(layers[:-1], 1):
        scale = Fraction(layer["activation"].removeprefix("elu:"))
        lines += [
            f"z = ({scale}) * (exp(z) - 1) + shift;",
            f"f = (z - {n} * shift) / slope;",
            f"piece = [-{n} * shift / slope - 1e-12; -{n - 1} * shift / slope + 1e-12];",
            enclose,
            "low = max(low, inf(r)); high = max(high, sup(r));",
            'display = dyadic!; print("bounds", low, high); display = decimal!;',
        ]
    return "\n".join([*lines, "quit;\n"])


def solve(case: Case, timeout: float) -> Result | None:
    if (case["net"].name, case["target"], case["domain"]) != SERVED:
        return None
    layers = read_layers(case["net"])
    if not shutil.which("sollya"):
        raise PeerError("Sollya is missing: apt-get install sollya")
    limit = math.ceil(timeout)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run = subprocess.run(
        ["sollya", "--flush", "--noprompt"],
        input=sollya_script(case, layers),
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (limit, limit)),
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    pieces = re.findall(r"bounds (\S+) (\S+)\n", run.stdout)
    finished = len(pieces) == len(layers) - 1
    if not finished and cpu < 0.9 * limit:
        raise PeerError(f"Sollya stopped early: {(run.stdout + run.stderr)[-300:].strip()}")

    slope, tol = Fraction(case["target"].removeprefix("leakyrelu:")), Fraction(case["tol"])

    def error_bound(dyadic: str, rounding: str) -> Decimal:
        if dyadic == "infty":
            return Decimal("inf")
        mantissa, _, exponent = dyadic.partition("b")
        value = slope * int(mantissa) * Fraction(2) ** int(exponent or 0)
        context = Context(11 - round(math.log10(tol)), rounding)
        return context.divide(value.numerator, value.denominator)

    lower = error_bound(pieces[-1][0] if pieces else "0", ROUND_FLOOR)
    upper = error_bound(pieces[-1][1] if finished else "infty", ROUND_CEILING)
    shortfall = "imprecise" if finished else "timeout"
    status = "ok" if upper <= Fraction(lower) * (1 + tol) else shortfall
    upper_text = f"{upper:e}" if upper.is_finite() else "inf"
    return Result(status, round(cpu, 4), None, f"{lower:e}", upper_text)


if __name__ == "__main__":
    time_cases(__doc__, solve)
