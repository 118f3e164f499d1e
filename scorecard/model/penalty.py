"""Penalties and sign constraints, and the exact optimum of a quadratic under them."""

from dataclasses import dataclass

import numpy as np

from scorecard.arrays import Flags, Floats


@dataclass(frozen=True)
class Penalty:
    """Σ l1·|β| + ½·β′·ridge·β, taken off the log-likelihood."""

    l1: Floats
    ridge: Floats
    nonnegative: Flags

    def __call__(self, coefficients: Floats) -> float:
        return float(self.l1 @ np.abs(coefficients) + coefficients @ self.ridge @ coefficients / 2)

    def optimum(self, origin: Floats, gradient: Floats, information: Floats) -> Floats:
        """The best coefficients for a log-likelihood that is quadratic around `origin`, which must be feasible.

        An active-set search: solve for the coefficients that are free to move, stop at the first that would cross
        zero, and free the held one that gains most.
        """
        # The lasso admits terms that can be made from others. A faint pull to the origin keeps their system
        # solvable, and vanishes as Newton's steps do.
        information = information + np.diag(1e-10 * np.diag(information) * (self.l1 > 0))
        curvature = information + self.ridge
        pull = gradient + information @ origin
        kinked = (self.l1 > 0) | self.nonnegative
        point, sign = origin.copy(), np.sign(origin) * kinked
        for _ in range(100 * len(point)):
            moving = np.flatnonzero(~kinked | (sign != 0))
            target = np.zeros(len(point))
            target[moving] = np.linalg.solve(curvature[np.ix_(moving, moving)], (pull - self.l1 * sign)[moving])
            if len(crossing := np.flatnonzero(target * sign < 0)):
                reach = point[crossing] / (point[crossing] - target[crossing])
                point += reach.min() * (target - point)
                held = crossing[reach.argmin()]
                point[held] = sign[held] = 0
                continue
            point, slope = target, pull - curvature @ target
            gain = (np.where(self.nonnegative, slope, np.abs(slope)) - self.l1) / np.diag(curvature)
            gain[moving] = 0
            if gain.max() <= 1e-11:
                return point
            sign[gain.argmax()] = np.sign(slope[gain.argmax()])
        raise np.linalg.LinAlgError("the active set does not settle")
