"""The refactor checker: prove that a rewrite is the same model, or show the input where it is not."""

from .verdict import assert_same_model, check
from .contracts import CONTRACTS, Contract, contract
from .inputs import Index, ListOf, Reals, Size, TupleOf
from .results import CheckResult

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
