"""Adjective order for any scene: decide it, compute it, or fit it to ratings. See docs/order.md.

Bad input raises `lexproof.proofs.errors.InputError`, as the `order` command does.
"""

from .fitting import Prediction, RatingsFit, fit_ratings
from .ordering import Order, Witness, order
from .scenes import Scene, scene

__all__ = ["Order", "Prediction", "RatingsFit", "Scene", "Witness", "fit_ratings", "order", "scene"]
