"""Train the named networks of held-out/, or all. The search was not tuned on them. It needs PyTorch and onnx."""

import math
import sys
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

HELD_OUT = Path(__file__).parent / "held-out"

torch.set_num_threads(1)


def fit(name: str, net: nn.Module, box: list[list[float]], target: Callable[..., Tensor]) -> None:
    if sys.argv[1:] and name not in sys.argv[1:]:
        return
    low, high = torch.tensor(box).T
    points = low + (high - low) * torch.rand(512, len(box))
    values = target(*points.T).view(len(points), -1)
    optimizer = torch.optim.LBFGS(net.parameters(), max_iter=400, line_search_fn="strong_wolfe", history_size=20)

    def loss() -> Tensor:
        optimizer.zero_grad()
        error = 1e3 * (net(points) - values).square().mean()
        error.backward()
        return error

    optimizer.step(loss)
    torch.onnx.export(net, points[:1], HELD_OUT / f"{name}.onnx", dynamo=False)


def layers(inputs: int, activation: Callable[[], nn.Module], outputs: int = 1) -> nn.Module:
    torch.manual_seed(inputs)
    return nn.Sequential(nn.Linear(inputs, 20), activation(), nn.Linear(20, 20), activation(), nn.Linear(20, outputs))


class FourierFeatures(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.frequencies = 4 * torch.randn(2, 12)

    def forward(self, point: Tensor) -> Tensor:
        phases = point @ self.frequencies
        return torch.cat([phases.sin(), phases.cos()], 1)


def memberships(*coordinates: Tensor) -> Tensor:
    """The chance that a point comes from each of three Gaussian clusters."""
    centres = torch.tensor([[-1, 0.5, 0, -1], [0, 0, 0.2, 0], [1, -0.3, 1, 0.8]])
    return (-torch.cdist(torch.stack(coordinates, 1), centres).square()).softmax(1)


def pump_head(flow: Tensor, speed: Tensor) -> Tensor:
    return speed**2 - 0.6 * flow**2 + 0.1 * torch.sin(4 * flow * speed)


def write_pump_table() -> None:
    flows, speeds = torch.linspace(0, 1, 21), torch.linspace(0.5, 1.5, 11)
    rows = [["flow/speed", *(f"{speed:.1f}" for speed in speeds)]]
    rows += [[f"{flow:.2f}", *(f"{head:.3f}" for head in pump_head(flow, speeds))] for flow in flows]
    (HELD_OUT / "pump-table.csv").write_text("".join(",".join(row) + "\n" for row in rows))


fit("heat-pinn", layers(2, nn.Tanh), [[0, 1], [0, 1]], lambda x, t: torch.sin(math.pi * x) * torch.exp(-t))
fit("orifice-gelu", layers(3, nn.GELU), [[1, 2], [0.5, 1.5], [0.2, 0.6]], lambda p, r, b: (p / r / (1 - b**4)).sqrt())
fit("bowl-lipschitz", layers(2, nn.ReLU), [[-1, 1], [-1, 1]], lambda x, y: x * x + torch.sin(2 * y))
fit("clusters-softmax", nn.Sequential(layers(4, nn.ReLU, 3), nn.Softmax(1)), [[-1.5, 1.5]] * 4, memberships)
fit("diode-softplus", layers(3, nn.Softplus), [[0, 1], [0.8, 1.2], [1, 2]], lambda v, t, n: torch.expm1(v / t / n))
fit("beats-fourier", nn.Sequential(FourierFeatures(), layers(24, nn.Tanh)), [[0, 1], [0, 1]],
    lambda x, y: torch.cos(7 * x) * torch.sin(5 * y - 3 * x))
fit("pump-table", layers(2, nn.ReLU), [[0, 1], [0.5, 1.5]], pump_head)
write_pump_table()
fit("duffing-lyapunov", layers(2, nn.Tanh), [[-1, 1], [-1, 1]], lambda x, v: 1.5 * x * x + x**4 / 2 + x * v + v * v)
