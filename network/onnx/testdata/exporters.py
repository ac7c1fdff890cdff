"""Exports small models with both of PyTorch's exporters and with scikit-learn, for `make onnx-check`.

Writes each to the folder in the first argument, with onnxruntime's outputs in expected.json.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from skl2onnx import to_onnx
from sklearn import linear_model, neural_network, pipeline, preprocessing
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils import parametrizations

Block = Callable[[Tensor], Tensor]


class Surrogate(nn.Module):
    """Puts blocks side by side between two matrices."""

    def __init__(self, blocks: list[Block]) -> None:
        super().__init__()
        self.blocks = blocks
        self.parts = nn.ModuleList(block for block in blocks if isinstance(block, nn.Module))
        self.first = nn.Linear(3, 4)
        self.last = nn.LazyLinear(2)

    def forward(self, x: Tensor) -> Tensor:
        hidden = 2 * self.first(x)
        return self.last(torch.cat([block(hidden) for block in self.blocks], dim=-1))


def assigned(h: Tensor) -> Tensor:
    y = h.clone()
    y[:, 1] = h[:, 0] * h[:, 2]
    return y


def attended(h: Tensor) -> Tensor:
    tokens = h.view(h.size(0), 2, -1)
    return (torch.softmax(tokens @ tokens.transpose(1, 2) / 2**0.5, dim=-1) @ tokens).flatten(1)


def families() -> dict[str, list[Block]]:
    return {
        "gates": [nn.SiLU(), nn.Mish(), nn.Hardswish(), nn.Softsign(), nn.GELU(), nn.GELU("tanh"), nn.GLU()],
        "switches": [
            nn.Softplus(), nn.Softplus(beta=3), nn.PReLU(4), nn.Softshrink(), nn.Hardshrink(), nn.Hardsigmoid(),
            nn.Tanhshrink(), nn.LogSigmoid(), lambda h: torch.where((h > 0) & (h < 1), h, h * h),
        ],
        "norms": [
            nn.LayerNorm(4), nn.BatchNorm1d(4), nn.GroupNorm(2, 4), nn.Softmax(-1), nn.LogSoftmax(-1), F.normalize,
            lambda h: h / (h.std(dim=-1, keepdim=True) + 1), lambda h: h * torch.rsqrt(h.pow(2).mean(-1, True) + 1e-6),
        ],
        "weights": [
            parametrizations.weight_norm(nn.Linear(4, 4)), nn.utils.spectral_norm(nn.Linear(4, 4)),
            lambda h: F.linear(h, F.softplus(torch.arange(8.0).view(2, 4) / 8)),
        ],
        "pieces": [
            assigned, attended, lambda h: torch.stack(h.unbind(1)[::-1], 1), lambda h: h.chunk(2, 1)[1].repeat(1, 2),
            lambda h: h[:, ::2].cumsum(1), lambda h: F.pad(h, (1, 0)), lambda h: h.max(1, keepdim=True).values,
            lambda h: h.logsumexp(1, keepdim=True), lambda h: h[:, :1].squeeze(1).unsqueeze(1).expand_as(h),
            lambda h: torch.einsum("bi,bj->bij", h, h).flatten(1), lambda h: torch.atan2(h[:, :1], h[:, 1:2]),
        ],
    }


def export_torch(folder: Path) -> None:
    for name, blocks in families().items():
        model, example = Surrogate(blocks).eval(), torch.randn(2, 3)
        model(example)
        for exporter, dynamo in (("default", True), ("legacy", False)):
            batch = {"dynamic_axes": {"x": {0: "batch"}}} if name in ("norms", "pieces") else {}
            path = folder / f"{name}-{exporter}.onnx"
            torch.onnx.export(model, (example,), path, input_names=["x"], dynamo=dynamo, verbose=False, **batch)


def export_sklearn(folder: Path) -> None:
    x = np.random.default_rng(1).normal(size=(40, 3)).astype(np.float32)
    y = np.stack([x[:, 0] * x[:, 1], x.sum(axis=1)], axis=1)
    network = neural_network.MLPRegressor(hidden_layer_sizes=(5,), activation="tanh", max_iter=20, random_state=1)
    for name, steps in {
        "linear": [linear_model.LinearRegression()],
        "polynomial": [preprocessing.PolynomialFeatures(2), linear_model.Ridge()],
        "network": [preprocessing.MinMaxScaler(), preprocessing.StandardScaler(), network],
    }.items():
        model = to_onnx(pipeline.make_pipeline(*steps).fit(x, y), x[:1])
        (folder / f"sklearn-{name}.onnx").write_bytes(model.SerializeToString())


def outputs(path: Path, at: list[float]) -> list[float]:
    session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
    (declared,) = session.get_inputs()
    rows = declared.shape[0] if isinstance(declared.shape[0], int) else 1
    (values,) = session.run(None, {declared.name: np.array([at] * rows, dtype=np.float32)})
    return values.reshape(rows, -1)[0].tolist()


if __name__ == "__main__":
    torch.manual_seed(1)
    onnxruntime.set_default_logger_severity(3)
    target = Path(sys.argv[1])
    export_sklearn(target)
    export_torch(target)
    points = [[0.5, -1.25, 2], [-2, 0.25, -0.75], [1, 1.5, 0]]
    expected = {path.name: [{"at": at, "outputs": outputs(path, at)} for at in points] for path in target.glob("*.onnx")}
    (target / "expected.json").write_text(json.dumps(expected))
