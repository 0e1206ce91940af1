"""From measurements to verdicts."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf, isnan, nextafter
from typing import Any, NamedTuple

from ..stats import Estimate, TooFew

REPRODUCED = "reproduced"
PARTLY = "partly"
NOT_REPRODUCED = "not reproduced"
INCONCLUSIVE = "inconclusive"
VERDICTS = (REPRODUCED, PARTLY, NOT_REPRODUCED, INCONCLUSIVE)
# What the four verdicts are called for a paper's claim, for a check that is not counted as one, and for our own target.
WORDS = {
    "claim": VERDICTS,
    "check": ("confirmed", "partly confirmed", "not confirmed", INCONCLUSIVE),
    "target": ("met", "partly met", "missed", INCONCLUSIVE),
}

# Why a statement is checked, but not counted as a claim.
SET_UP = "it checks our set-up"
EXAMPLE = "the paper says it of one example"
CITED = "the paper cites it from earlier work"

# The papers' words, as numbers.
NEARLY_ALL = 0.95  # a share
TYPICALLY = 0.5  # a share
ABOUT = 0.1  # a relative difference
MUCH = 2.0  # a factor


class Test(NamedTuple):
    """One part of a criterion: an estimate, and the range that it must lie in."""

    what: str
    estimate: Estimate
    needs: str  # the range, in words
    low: float
    high: float
    form: str  # how to format the estimate
    undecided: bool = False  # whatever the estimate

    @property
    def outcome(self) -> str:
        """An interval that straddles a limit decides nothing, and nor does one from too few runs."""
        if self.undecided or isinstance(self.estimate, TooFew) or isnan(self.estimate.value):
            return "open"
        if self.low <= self.estimate.low and self.estimate.high <= self.high:
            return "holds"
        if self.estimate.high < self.low or self.estimate.low > self.high:
            return "fails"
        return "open"

    def in_words(self) -> dict[str, str]:
        measured = format(self.estimate, self.form)
        return {"what": self.what, "needs": self.needs, "measured": measured, "outcome": self.outcome}


def _shown(limit: float, form: str) -> str:
    return f"{100 * limit:g}%" if form.endswith("%") else f"{limit:.4g}"


def above(what: str, estimate: Estimate, limit: float, form: str = ".2f") -> Test:
    return Test(what, estimate, f"above {_shown(limit, form)}", nextafter(limit, inf), inf, form)


def below(what: str, estimate: Estimate, limit: float, form: str = ".2f") -> Test:
    return Test(what, estimate, f"below {_shown(limit, form)}", -inf, nextafter(limit, -inf), form)


def at_least(what: str, estimate: Estimate, limit: float, form: str = ".2f") -> Test:
    return Test(what, estimate, f"at least {_shown(limit, form)}", limit, inf, form)


def at_most(what: str, estimate: Estimate, limit: float, form: str = ".2f") -> Test:
    return Test(what, estimate, f"at most {_shown(limit, form)}", -inf, limit, form)


def within(what: str, estimate: Estimate, low: float, high: float, form: str = ".2f") -> Test:
    needs = _shown(low, form) if low == high else f"{_shown(low, form)} to {_shown(high, form)}"
    return Test(what, estimate, needs, low, high, form)


def strictly_within(what: str, estimate: Estimate, low: float, high: float) -> Test:
    return within(what, estimate, nextafter(low, inf), nextafter(high, -inf))


def about(what: str, estimate: Estimate, target: float = 1, form: str = ".2f") -> Test:
    return within(what, estimate, target * (1 - ABOUT), target * (1 + ABOUT), form)


def verdict(tests: list[Test]) -> str:
    outcomes = {test.outcome for test in tests}
    if "holds" in outcomes and "fails" in outcomes:
        return PARTLY
    if "open" in outcomes:
        return INCONCLUSIVE
    return REPRODUCED if "holds" in outcomes else NOT_REPRODUCED


@dataclass(frozen=True)
class Claim:
    id: str
    where: str
    claim: str
    assumed: str  # the verdict that the book's prose is written for; it never affects the computed one
    measure: Callable[[Any], list[Test]]  # of a `Study`; for our own targets, of a notebook's results
    uncounted: str = ""  # why it is not one of the paper's own general claims

    @property
    def kind(self) -> str:
        if self.uncounted:
            return "check"
        return "target" if self.where.startswith("beyond") else "claim"

    def check(self, on: Any) -> dict[str, Any]:
        tests = self.measure(on)
        rows = [test.in_words() for test in tests]
        grade = verdict(tests)
        words = dict(zip(VERDICTS, WORDS[self.kind], strict=True))
        return {
            "id": self.id,
            "where": self.where,
            "claim": self.claim,
            "kind": self.kind,
            "uncounted": self.uncounted,
            "grade": grade,  # one of `VERDICTS`, whatever the kind
            "verdict": words[grade],
            "assumed": words[self.assumed],
            "evidence": "; ".join("{what}: {measured}, needs {needs}".format(**row) for row in rows),
            "tests": rows,
        }


def claim(id: str, where: str, assumed: str, uncounted: str = "") -> Callable[[Callable[[Any], list[Test]]], Claim]:
    """Make a claim from a function, whose docstring is our paraphrase and whose tests are the criterion."""

    def make_claim(measure: Callable[[Any], list[Test]]) -> Claim:
        paraphrase = " ".join(str(measure.__doc__).split())
        return Claim(id, where, paraphrase, assumed, measure, uncounted)

    return make_claim
