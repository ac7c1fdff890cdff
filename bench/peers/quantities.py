"""The expression of each claims file's `range` line, restated for CROWN.

A function is named after its case and is given the network in NAME.onnx.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

from onnx_network import Network
from operations import Unary, bilinear, columns, inverse_power, join, root, square, total
from torch import Tensor


@dataclass
class Quantity:
    """An expression, on the points where `where` is at least 0, and the settings that make CROWN fastest on it."""

    value: Unary
    where: Unary | None = None
    method: str = "forward+backward"  # Intermediate bounds in forward mode.
    batch: int = 8192  # Boxes for each call.
    middle: bool = True  # Relax a product halfway between McCormick's two planes.


def pipe_silu(net: Network) -> Quantity:
    def error(point: Tensor) -> Tensor:
        v, d, k = (column.log() for column in columns(point))
        terms = (1.11 * (k - d - math.log(3.7))).exp() + (math.log(6.9e-6) - v - d).exp()
        inverse = (2 * (-terms.log()).log() + d - 2 * v).exp()
        return net(point) * inverse * ((1.8 / math.log(10)) ** 2 * 2 / 998) - 1

    return Quantity(error)


def gas_layernorm(net: Network) -> Quantity:
    inverse, inverse_square = inverse_power(1, 1.1), inverse_power(2, 0.7)

    def error(point: Tensor) -> Tensor:
        t, v = columns(point)
        return net(point) - 8 * t * inverse(3 * v - 1) + 3 * inverse_square(v)

    return Quantity(error)


def kernel_siren(net: Network) -> Quantity:
    return Quantity(lambda point: net(point) - net(join(*reversed(columns(point)))))


def ripple_fourier(net: Network) -> Quantity:
    def error(point: Tensor) -> Tensor:
        x, y = columns(point)
        return net(point) - (9 * x + 2 * y).sin() * (6 * y).cos() * (-x * y).exp()

    return Quantity(error)


def reactor_heads(net: Network) -> Quantity:
    inverse = inverse_power(1, 0.5)

    def error(point: Tensor) -> Tensor:
        c, t, tau = columns(point)
        rate = net(point[:, :2], tau)[:, :1]
        return rate * ((3500 * inverse(t) - 10).exp() * (inverse(c) + 0.5)) - 1

    return Quantity(error)


def call_softplus(net: Network) -> Quantity:
    return Quantity(lambda point: net.gradient(point)[:, :1])


def iris_softmax(net: Network) -> Quantity:
    def margin(point: Tensor) -> Tensor:
        setosa, versicolor, virginica = columns(net(point))
        return versicolor - virginica - (setosa - virginica).relu()

    return Quantity(margin, method="forward")


def engine_table(net: Network) -> Quantity:
    table = bilinear(net.path.with_suffix(".csv"))
    return Quantity(lambda point: net(point) - table(*columns(point)))


def terrain_lipschitz(net: Network) -> Quantity:
    return Quantity(lambda point: total(net.gradient(point).abs()), method="CROWN", batch=512, middle=False)


def poisson_pinn(net: Network) -> Quantity:
    def residual(point: Tensor) -> Tensor:
        x, y = columns((math.pi * point).sin())
        return net.jet(point, [0, 1])[2] + 2 * math.pi**2 * (x * y)

    return Quantity(residual, batch=2048)


def burgers_pinn(net: Network) -> Quantity:
    def residual(point: Tensor) -> Tensor:
        u, (u_x, u_t), u_xx = net.jet(point, [0])
        return u_t + u * u_x - 0.05 * u_xx

    return Quantity(residual, batch=2048)


def pendulum_lyapunov(net: Network) -> Quantity:
    control = Network(net.path.with_stem("pendulum-lyapunov-control"))
    offset = control.at_origin()

    def decay(point: Tensor) -> Tensor:
        theta, omega = columns(point)
        acceleration = 2 * theta.sin() - 0.1 * omega + control(point) - offset
        return total(net.gradient(point) * join(omega, acceleration))

    return Quantity(decay, lambda point: total(square(point)) - 0.01)


def cart_loop(net: Network) -> Quantity:
    def advance(point: Tensor) -> Tensor:
        p, v = columns(point)
        return join(p + 0.2 * v, v + 0.2 * (net(point) - 0.5 * p.sin()))

    def cost(point: Tensor) -> Tensor:
        p, v = columns(point)
        return 1.64 * square(p) + square(v + 0.6 * p)

    return Quantity(lambda x: cost(advance(advance(x))) - cost(x), lambda x: cost(x) - 0.02)


# The held-out cases. Where the expression has the form of one above, it shares that function.

clusters_softmax = iris_softmax
diode_softplus = call_softplus
pump_table = engine_table


def heat_pinn(net: Network) -> Quantity:
    def residual(point: Tensor) -> Tensor:
        _, (_, u_t), u_xx = net.jet(point, [0])
        return u_t - u_xx * math.pi**-2

    return Quantity(residual, batch=2048)


def orifice_gelu(net: Network) -> Quantity:
    def error(point: Tensor) -> Tensor:
        p, rho, beta = columns(point)
        return net(point) * (0.5 * (rho.log() - p.log() + (1 - square(square(beta))).log())).exp() - 1

    return Quantity(error)


def bowl_lipschitz(net: Network) -> Quantity:
    return Quantity(lambda point: root(total(square(net.gradient(point)))), method="CROWN", batch=512, middle=False)


def beats_fourier(net: Network) -> Quantity:
    def error(point: Tensor) -> Tensor:
        x, y = columns(point)
        return net(point) - (7 * x).cos() * (5 * y - 3 * x).sin()

    return Quantity(error)


def duffing_lyapunov(net: Network) -> Quantity:
    def decay(point: Tensor) -> Tensor:
        x, v = columns(point)
        return total(net.gradient(point) * join(v, -x - x * square(x) - v))

    return Quantity(decay, lambda point: total(square(point)) - 0.04)
