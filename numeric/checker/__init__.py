"""The refactor checker: prove that a rewrite is the same model, or show the input where it is not."""

from .contracts import CONTRACTS, Contract, contract
from .inputs import Index, ListOf, Reals, Size, TupleOf
from .results import CheckResult
from .verdict import assert_same_model, check

__all__ = [
    "CONTRACTS",
    "CheckResult",
    "Contract",
    "Index",
    "ListOf",
    "Reals",
    "Size",
    "TupleOf",
    "assert_same_model",
    "check",
    "contract",
]
