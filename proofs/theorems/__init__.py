"""The theorems, one file per paper."""
