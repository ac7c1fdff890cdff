"""What the drivers share: the files of cases, the command line and the form of a result."""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal

Case = dict[str, Any]
Layer = dict[str, Any]
Box = list[tuple[Fraction, Fraction]]


class PeerError(Exception):
    """A problem to report without a traceback."""


@dataclass
class Result:
    """One run of a peer. The bounds enclose the sup of an error, or the whole of a range."""

    status: Literal["ok", "timeout", "imprecise"]
    cpu: float
    boxes: int | None
    lower: str
    upper: str


def read_layers(path: Path) -> list[Layer]:
    """The layers of a network file, with every number kept as written."""
    layers: list[Layer] = json.loads(path.read_text(), parse_float=str, parse_int=str)["layers"]
    for layer in layers:
        row_lengths = {len(row) for row in layer["weights"]}
        if len(row_lengths) != 1 or len(layer["bias"]) != len(layer["weights"]):
            raise PeerError(f"{path}: a layer's weights and bias do not fit together")
    return layers


def read_box(domain: str) -> Box:
    sides = [re.fullmatch(r"\s*\[([^,]+),([^,]+)\]\s*", side) for side in domain.split("x")]
    box = [(Fraction(side[1]), Fraction(side[2])) for side in sides if side]
    if len(box) != len(sides) or any(low > high for low, high in box):
        raise PeerError(f'bad domain {domain!r}: expected "disk" or the form "[-1,1]x[0,2]"')
    return box


def chosen_cases(path: Path, names: list[str]) -> list[Case]:
    """The named cases, or all of them, with the paths of their files resolved."""
    cases = {case["name"]: case for case in json.loads(path.read_text())}
    if unknown := [name for name in names if name not in cases]:
        raise PeerError(f"no such case: {', '.join(unknown)} (there are: {', '.join(cases)})")
    for case in cases.values():
        case |= {key: path.parent / case[key] for key in ("net", "file") if key in case}
    return [cases[name] for name in names or cases]


def time_cases(description: str | None, solve: Callable[[Case, float], Result | None]) -> None:
    """Print one JSON line for each case on the command line. `solve` declines a case with None."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("cases", type=Path, help="a file of cases")
    parser.add_argument("names", nargs="*", metavar="NAME", help="cases to run (default: all)")
    parser.add_argument("--timeout", type=float, default=60, help="CPU seconds for one case")
    arguments = parser.parse_intermixed_args()
    try:
        for case in chosen_cases(arguments.cases, arguments.names):
            if result := solve(case, arguments.timeout):
                print(json.dumps({"case": case["name"], **asdict(result)}), flush=True)
    except (PeerError, OSError) as error:
        sys.exit(f"{parser.prog}: {error}")
