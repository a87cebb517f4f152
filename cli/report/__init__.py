"""The theorem report."""
