"""The Adam recipe of Yang, Zhou and Zhou in PyTorch: rot_2 on DISK, ELU, width 4 and depth 4.

Usage: adam.py SEED THREADS SECONDS. It trains until both losses are under 1e-4, or for that
long, and prints one JSON object. The time leaves out the import and the first step.
"""

import json
import sys
import time

import torch

GOAL = 1e-4
WIDTH = DEPTH = 4
MAX_STEPS = 20_000_000


def disk(n: int, validation: bool) -> tuple[torch.Tensor, torch.Tensor]:
    """Return the multiples of 1/n in the unit disk, with rot_2 of each."""
    span = range(-n, n + 1)
    nodes = [(i, j) for i in span for j in span if i * i + j * j <= n * n and (not validation or i % 2 or j % 2)]
    points = torch.tensor(nodes) / n
    radius, angle = points.norm(dim=1), 2 * torch.atan2(points[:, 1], points[:, 0])
    return points, torch.stack([radius * angle.cos(), radius * angle.sin()], dim=1)


def network() -> torch.nn.Module:
    layers: list[torch.nn.Module] = []
    for inputs in [2] + [WIDTH] * (DEPTH - 1):
        layers += [torch.nn.Linear(inputs, WIDTH), torch.nn.ELU()]
    return torch.nn.Sequential(*layers, torch.nn.Linear(WIDTH, 2))


def main(seed: int, threads: int, seconds: float) -> None:
    torch.manual_seed(seed)
    torch.set_num_threads(threads)
    (x, y), (held_x, held_y) = disk(50, validation=False), disk(20, validation=True)
    assert (len(x), len(held_x)) == (7845, 940)
    net, mse = network(), torch.nn.MSELoss()
    adam = torch.optim.Adam(net.parameters(), lr=1e-4)

    steps, found, start = 0, False, time.perf_counter()
    while not found and steps < MAX_STEPS and time.perf_counter() - start < seconds:
        adam.param_groups[0]["lr"] = 1e-4 - 5e-6 * (steps // 2_000_000)
        adam.zero_grad()
        loss = mse(net(x), y)
        found = loss.item() < GOAL and mse(net(held_x), held_y).item() < GOAL
        loss.backward()
        adam.step()
        steps += 1
        if steps == 1:
            start = time.perf_counter()
    print(json.dumps({"found": found, "steps": steps, "seconds": time.perf_counter() - start, "train_mse": loss.item()}))


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3]))
