"""The trusted kernel, the search for proofs, and the theorems."""
