"""How a source describes where it is reached, and what it allows."""

from typing import NamedTuple

from kg_verify.model import KgVerifyError


class Unavailable(KgVerifyError):
    """A service gave no usable answer, which says nothing of what it holds. The reason never quotes an address."""

    def __init__(self, service: str, reason: str) -> None:
        super().__init__(f"{service} is unavailable: {reason}.")
        self.reason = reason


class Limits(NamedTuple):
    # Requests a second.
    rate: float = 1
    concurrency: int = 1
    # What may be spent in a day, in the service's own units.
    daily: int | None = None


class Endpoint(NamedTuple):
    """The defaults, which the user's settings override by name."""

    name: str
    url: str
    limits: Limits = Limits()
    with_email: Limits | None = None
    with_key: Limits | None = None
    # How a key is sent: "Header: Prefix " or "parameter=".
    key_as: str = ""
    # A service that the user has to set up is off until then.
    needs_key: bool = False
    needs_url: bool = False
    email_as: str = ""
    # Whether it asks for a pause with status 200 and `Retry-After`, as MediaWiki does when it lags.
    busy_with_200: bool = False
