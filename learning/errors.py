"""The error that tells users what is wrong with their input."""

import difflib
from collections.abc import Collection

MAX_ERROR_LENGTH = 1000


class InputError(ValueError):
    """An error that the user can correct. The command line prints it as one line."""

    def __init__(self, message: str) -> None:
        """Cut the middle out of a `message` that is longer than MAX_ERROR_LENGTH."""
        if len(message) > MAX_ERROR_LENGTH:
            kept_length = MAX_ERROR_LENGTH // 3
            message = f"{message[:kept_length]} ... {message[-kept_length:]}"
        super().__init__(message)


def suggest_nearest(word: str, known: Collection[str]) -> str:
    """Return the end of an error message that names the item of `known` nearest to `word`."""
    nearest = difflib.get_close_matches(word.lower(), list(known), n=1, cutoff=0)
    return f"; did you mean {nearest[0]!r}?" if nearest else ""
