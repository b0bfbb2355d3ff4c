"""How far a citation can be relied on. The factors are a stated policy, and only the support is fitted."""

from collections.abc import Sequence
from datetime import date
from math import prod

from kg_verify.model import Citation, tier
from kg_verify.verify.attribution.classifier import Opinion
from kg_verify.verify.attribution.texts import SourceText

STANDING = {"": 1.0, "concern": 0.7, "retracted": 0.2}
_NOT_REVIEWED = 0.97
# Age costs nothing for five years, and then a little each year.
_FRESH, _EACH_YEAR, _OLDEST = 5, 0.005, 0.9
_CONTRADICTED = 0.6
_REASONS = {
    "support": "The source may not say this.",
    "authority": "The source has little authority.",
    "peer_review": "The source is not known to be peer-reviewed.",
    "retraction": "The source is retracted, or under an expression of concern.",
    "recency": "The source is old.",
    "agreement": "Another source disagrees.",
}


def citation(text: SourceText, own: Opinion, others: Sequence[Opinion], marker: str | None) -> Citation:
    age = date.today().year - text.year if text.year else 0
    parts = {
        "support": own.chances["supported"],
        "authority": 0.7 + 0.3 * text.authority,
        "peer_review": 1.0 if text.genre == "peer-reviewed" else _NOT_REVIEWED,
        "retraction": STANDING[text.status],
        "recency": max(_OLDEST, 1 - _EACH_YEAR * max(0, age - _FRESH)),
        "agreement": 1.0,
    }
    independent = [
        one for one in others if one.texts and one.texts[0].origin != text.origin and not one.texts[0].status
    ]
    if own.verdict == "supported" and any(one.verdict == "refuted" for one in independent):
        parts["agreement"] = _CONTRADICTED
    elif own.verdict == "supported" and not text.status:
        # Each source that agrees takes up to half of the remaining doubt away.
        alone = prod(parts.values())
        doubt = prod(
            1 - one.confidence * one.texts[0].authority / 2 for one in independent if one.verdict == "supported"
        )
        parts["agreement"] = (1 - (1 - alone) * doubt) / alone
    score = round(prod(parts.values()), 3)
    reason = {"refuted": "The source says otherwise.", "unknown": "The source does not say this, or not all of it."}
    return Citation(
        text.name,
        own.verdict,
        score,
        tier(score),
        {name: round(value, 3) for name, value in parts.items()},
        "" if score > 0.8 else reason.get(own.verdict) or _REASONS[min(parts, key=parts.__getitem__)],
        marker,
        text.title or None,
        text.url,
    )
