"""The models, one file per paper, each stated once. No solver and no I/O."""
