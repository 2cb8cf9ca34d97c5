"""The one exception that bad input raises."""


class InputError(ValueError):
    """Input that cannot be used. `path` is the dotted place of the cause in a scenario.

    `message` names the cause in a sentence.

    >>> try:
    ...     Binomial(11, 10)
    ... except InputError as error:
    ...     print(error.path)
    successes
    """

    def __init__(self, message: str, path: str = "") -> None:
        super().__init__(message, path)
        self.message = message
        self.path = path

    def __str__(self) -> str:
        return f"{self.path}: {self.message}" if self.path else self.message


class inside:
    """Put `place` in front of the path of any InputError raised in the block."""

    # A class, as it is entered for every field and `contextmanager` is several times slower.
    def __init__(self, place: str) -> None:
        self._place = place

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, InputError):
            raise InputError(error.message, f"{self._place}.{error.path}".strip(".")) from None


def quoted(value: object) -> str:
    """A user's value, short enough for a message."""
    text = " ".join(str(value).split())
    return f"“{text[:37]}…”" if len(text) > 40 else f"“{text}”"
