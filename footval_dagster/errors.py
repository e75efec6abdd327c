"""The errors that reach a user as one message, without a traceback."""


class FootvalError(Exception):
    """Something the user can put right; the message says what and how."""


class BadInput(FootvalError):
    """A file that can't be read as what it claims to be."""

    def __init__(self, file: str, cause: str, row: int | None = None) -> None:
        super().__init__(file, cause, row)
        self.file, self.cause, self.row = file, cause, row

    def __str__(self) -> str:
        return f"{self.file}{'' if self.row is None else f', row {self.row}'}: {self.cause}"


class NeedsOption(BadInput):
    """A sound file that does not say its league or season. It is skipped, and the message names the option."""


class NotEnoughData(FootvalError):
    """A step can't work with what is loaded. It is skipped with this reason, and the rest builds."""
