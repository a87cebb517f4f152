"""The fast word learner: run it, fit it to people, and cross-validate it. See docs/learning.md.

Bad input raises `lexproof.proofs.errors.InputError`, as the `learn` commands do.
"""

from .active import Design, Recovery, recover_gamma, simulate_active
from .conditions import Condition, condition
from .example import example
from .fitting import CrossValidation, Fit, cross_validate, fit, gamma_profile
from .running import Outcome, Run, final_matrix, learning_curve, run
from .settings import NARROW, WIDE, Controls

__all__ = [
    "NARROW",
    "WIDE",
    "Condition",
    "Controls",
    "CrossValidation",
    "Design",
    "Fit",
    "Outcome",
    "Recovery",
    "Run",
    "condition",
    "cross_validate",
    "example",
    "final_matrix",
    "fit",
    "gamma_profile",
    "learning_curve",
    "recover_gamma",
    "run",
    "simulate_active",
]
