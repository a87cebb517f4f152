"""The search for evidence. Nothing here is trusted: the kernel checks all that it finds."""
