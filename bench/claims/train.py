"""Train the networks of held-out/, which the search was not tuned on. It needs PyTorch and onnx."""

import math
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

torch.set_num_threads(1)


def fit(name: str, net: nn.Module, box: list[list[float]], target: Callable[..., Tensor]) -> None:
    low, high = torch.tensor(box).T
    points = low + (high - low) * torch.rand(512, len(box))
    values = target(*points.T)[:, None]
    optimizer = torch.optim.LBFGS(net.parameters(), max_iter=400, line_search_fn="strong_wolfe", history_size=20)

    def loss() -> Tensor:
        optimizer.zero_grad()
        error = 1e3 * (net(points) - values).square().mean()
        error.backward()
        return error

    optimizer.step(loss)
    torch.onnx.export(net, points[:1], Path(__file__).parent / "held-out" / f"{name}.onnx", dynamo=False)


def layers(inputs: int, activation: Callable[[], nn.Module]) -> nn.Module:
    torch.manual_seed(inputs)
    return nn.Sequential(nn.Linear(inputs, 20), activation(), nn.Linear(20, 20), activation(), nn.Linear(20, 1))


fit("heat-pinn", layers(2, nn.Tanh), [[0, 1], [0, 1]], lambda x, t: torch.sin(math.pi * x) * torch.exp(-t))
fit("orifice-gelu", layers(3, nn.GELU), [[1, 2], [0.5, 1.5], [0.2, 0.6]], lambda p, r, b: (p / r / (1 - b**4)).sqrt())
fit("bowl-lipschitz", layers(2, nn.ReLU), [[-1, 1], [-1, 1]], lambda x, y: x * x + torch.sin(2 * y))
