"""Everything that a proof trusts. See docs/trust.md."""
