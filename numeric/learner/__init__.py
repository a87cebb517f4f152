"""The fast word learner."""
