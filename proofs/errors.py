"""The error for input that a user can mend."""


class InputError(ValueError):
    """Bad input. The command line prints the cause and the hint, and exits with 2."""

    def __init__(self, cause: str, hint: str) -> None:
        super().__init__(f"{cause}\nHint: {hint}")
        self.cause = cause
        self.hint = hint
