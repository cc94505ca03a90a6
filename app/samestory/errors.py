"""Failures that a user can act on. Each has a stable code and a one-line cause, and never article text."""


class SamestoryError(Exception):
    def __init__(self, code: str, detail: str) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail

    def __str__(self) -> str:
        return self.detail

    def as_dict(self) -> dict[str, str]:
        """The `error` of an item that fails alone."""
        return {"code": self.code, "detail": self.detail}


class InputError(SamestoryError):
    """An article, option or file cannot be used as it is."""


class NotFoundError(SamestoryError):
    """A named model, collection, article or story does not exist."""


class ConflictError(SamestoryError):
    """Stored state does not allow the request."""


class UnavailableError(SamestoryError):
    """The encoder or the database failed, or time ran out; trying again may work."""


class SetupError(SamestoryError):
    """Something needed at start-up is missing or damaged."""
