"""What every layer shares: errors as users see them, and progress."""

from collections.abc import Callable

# Hears of how much is done, how much there is in all if that is known, and what is done in words.
Progress = Callable[[int, int | None, str], None]


class KgVerifyError(Exception):
    """A failure that the user can act on. The message is complete without a traceback."""


def unexpected(error: BaseException) -> str:
    """What users are told of an error that is ours, and not theirs."""
    said = " ".join(str(error).split())[:200]
    return f"unexpected error ({type(error).__name__}: {said}). This is a bug in kg-verify: --debug shows where."
