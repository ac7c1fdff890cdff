"""Fits the wind chill formula, and writes chill.onnx for docs/guide-pytorch.md."""

import torch
from torch import Tensor, nn


class Chill(nn.Module):
    """From air temperature (°C) and wind speed (km/h) to wind chill (°C)."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(2, 8), nn.SiLU(), nn.Linear(8, 8), nn.SiLU(), nn.Linear(8, 1))

    def forward(self, x: Tensor) -> Tensor:
        return 30 * self.layers(x / 20)


torch.manual_seed(0)
points = torch.cartesian_prod(torch.linspace(-40, 10, 20), torch.linspace(5, 60, 30))
air, wind = points[:, :1], points[:, 1:]
wanted = 13.12 + 0.6215 * air + (0.3965 * air - 11.37) * wind**0.16

model = Chill()
optimizer = torch.optim.LBFGS(model.parameters(), max_iter=800, history_size=20, line_search_fn="strong_wolfe")


def loss() -> Tensor:
    optimizer.zero_grad()
    value = nn.functional.mse_loss(model(points), wanted)
    value.backward()
    return value


optimizer.step(loss)
torch.onnx.export(model.eval(), (torch.zeros(1, 2),), "chill.onnx", dynamo=False)
