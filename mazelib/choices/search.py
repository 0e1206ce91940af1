"""Finding the settings under which an agent forecasts one subject best."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize

from .subjects import BLOCK

LEAST_LAPSE = 0.001  # so that no held-out choice is ruled out
LEAST_P = 1e-300
WARP = 4.0  # rates and temperatures matter most near their lower end, so the search looks closer there
SLOPE_STEP = 1e-7
NEAR_BOUND = 1e-4


class Range(NamedTuple):
    """Where a setting is sought. The search itself moves from 0 to 1."""

    low: float
    high: float
    is_whole: bool = False

    def at(self, place: float) -> float:
        share = math.expm1(WARP * place) / math.expm1(WARP) if self.low >= 0 else place
        value = min(max(self.low + (self.high - self.low) * share, self.low), self.high)
        return round(value) if self.is_whole else float(value)

    def place_of(self, value: float) -> float:
        share = min(max((value - self.low) / (self.high - self.low), 0.0), 1.0)
        return math.log1p(share * math.expm1(WARP)) / WARP if self.low >= 0 else share


class Best(NamedTuple):
    settings: dict[str, Any]
    lapse: float
    bits: np.ndarray  # of every choice, whether it was fitted or not
    on_bounds: list[str]
    point: np.ndarray


def best_lapse(chances: np.ndarray, uniform: np.ndarray) -> float:
    """The likelihood is concave in the lapse, so it is highest where its slope is 0."""
    gain = uniform - chances

    def slope(lapse: float) -> float:
        return float((gain / (chances + lapse * gain)).sum())

    if slope(LEAST_LAPSE) <= 0:
        return LEAST_LAPSE
    return 1.0 if slope(1.0) >= 0 else optimize.brentq(slope, LEAST_LAPSE, 1.0, xtol=1e-6)


class Search:
    """Scatters points over the ranges, and then climbs from the best. The three fits of a subject share the points."""

    def __init__(
        self,
        forecast: Callable[[dict[str, Any]], np.ndarray],
        ranges: Mapping[str, Range],
        given: Mapping[str, float],
        uniform: np.ndarray | None,
        manner: str,
    ) -> None:
        """With `uniform` forecasts, a lapse is fitted too. The `manner` is smooth, rough or sampled."""
        self.forecast, self.ranges, self.uniform, self.manner = forecast, ranges, uniform, manner
        count = 12 * len(ranges)
        evenly = np.tile((np.arange(count) + 0.5) / max(count, 1), (len(ranges), 1))
        own = [each.place_of(given[name]) if name in given else 0.5 for name, each in ranges.items()]
        self.points = np.vstack([own, np.random.default_rng(0).permuted(evenly, axis=1).T])
        self.forecasts = [self._forecast_at(point) for point in self.points]

    def _settings(self, point: np.ndarray) -> dict[str, Any]:
        return {name: each.at(place) for (name, each), place in zip(self.ranges.items(), point.tolist(), strict=True)}

    def _forecast_at(self, point: np.ndarray) -> np.ndarray:
        return self.forecast(self._settings(point))

    def _bits(self, chances: np.ndarray, fitted: np.ndarray) -> tuple[np.ndarray, float]:
        lapse = math.nan
        if self.uniform is not None:
            lapse = best_lapse(chances[fitted], self.uniform[fitted])
            chances = chances + lapse * (self.uniform - chances)
        return -np.log2(np.maximum(chances, LEAST_P)), lapse

    def _climb(self, cost: Callable[[np.ndarray], float], start: np.ndarray, is_near: bool) -> Any:
        bounds, axes = [(0.0, 1.0)] * len(start), np.eye(len(start))
        inwards = np.where(start < 0.5, 1.0, -1.0)
        if self.manner != "smooth":
            sampled_tries = 6 if is_near else 15  # few, as each one leads many copies
            tries = (100 if self.manner == "rough" else sampled_tries) * len(start)
            simplex = np.vstack([start, start + (0.05 if is_near else 0.15) * inwards * axes])
            options = {"initial_simplex": simplex, "maxfev": tries, "xatol": 1e-3, "fatol": 1e-3}
            return optimize.minimize(cost, start, method="Nelder-Mead", bounds=bounds, options=options)

        def cost_and_slope(point: np.ndarray) -> tuple[float, np.ndarray]:
            # SciPy's own differences take longer than the agent does.
            here, steps = cost(point), np.where(point < 0.5, SLOPE_STEP, -SLOPE_STEP)
            return here, np.array([cost(near) - here for near in point + steps * axes]) / steps

        return optimize.minimize(cost_and_slope, start, jac=True, method="L-BFGS-B", bounds=bounds)

    def _best(self, fitted: np.ndarray, near: Sequence[np.ndarray] = ()) -> Best:
        """The best settings for the choices that `fitted` marks. Points that are known to be `near` are tried too."""
        weights = fitted.astype(float)

        def cost_of(chances: np.ndarray) -> float:
            return float(self._bits(chances, fitted)[0] @ weights)

        def cost(point: np.ndarray) -> float:
            return cost_of(self._forecast_at(point))

        point = self.points[0]
        if self.ranges:
            order = np.argsort([*map(cost_of, self.forecasts), *map(cost, near)], kind="stable")
            starts = np.vstack([self.points, *near])[order[: 1 if self.manner == "sampled" else 2]]
            point = min((self._climb(cost, start, bool(near)) for start in starts), key=lambda climb: climb.fun).x
        bits, lapse = self._bits(self._forecast_at(point), fitted)
        on_bounds = [name for name, place in zip(self.ranges, point, strict=True) if min(place, 1 - place) < NEAR_BOUND]
        if lapse in (LEAST_LAPSE, 1.0):
            on_bounds.append("lapse")
        return Best(self._settings(point), lapse, bits, on_bounds, point)

    def run(self) -> tuple[Best, np.ndarray | None]:
        """The best fit to all choices; and each choice's bits under the best fit to the other blocks, if any."""
        is_odd = np.arange(len(self.forecasts[0])) // BLOCK % 2 == 1
        halves = [self._best(~is_odd), self._best(is_odd)] if is_odd.any() else []
        overall = self._best(np.ones(len(is_odd), bool), [half.point for half in halves])
        return overall, np.where(is_odd, halves[0].bits, halves[1].bits) if halves else None
