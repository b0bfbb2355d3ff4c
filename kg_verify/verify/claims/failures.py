"""One claim's failure costs that claim, and the rest go on."""

import logging
from collections.abc import Callable

from kg_verify.model import Claim, KgVerifyError, unexpected
from kg_verify.store.embedded.soundness import is_damage
from kg_verify.verify.claims import whole_claims

_log = logging.getLogger(__name__)


def _ends_the_run(error: Exception) -> bool:
    """Whether the store has failed, and would fail for the next claim too."""
    from kg_verify.store.remote.sparql_client import Refused

    return (isinstance(error, KgVerifyError | OSError) and not isinstance(error, Refused)) or is_damage(error)


def contained(text: str, judge: Callable[[], Claim]) -> Claim:
    """What `judge` gives, or else a claim whose `problem` says what went wrong."""
    try:
        return judge()
    except Exception as error:
        if _ends_the_run(error):
            raise
        _log.debug("A claim failed", exc_info=True)
        said = str(error) if isinstance(error, KgVerifyError) else unexpected(error)
        return whole_claims.failed(text, f"It could not be checked: {said}")
