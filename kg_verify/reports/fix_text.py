"""What `fix` says beside its diff: the edit that it asks about, the entries that it left, and the counts."""

import difflib
from collections.abc import Iterator, Sequence

from kg_verify.model import Correction, Proposal
from kg_verify.reports import check_text
from kg_verify.reports.terminal import count, safe, styled

_STYLES = {"-": "red", "+": "green"}


def proposal(proposed: Proposal) -> Iterator[str]:
    yield ""
    yield from check_text.result_lines(proposed.result)
    lines = difflib.unified_diff(proposed.before.splitlines(), proposed.after.splitlines(), n=1, lineterm="")
    for line in list(lines)[2:]:
        if line[0] != "@":
            yield f"  {styled(line, _STYLES.get(line[0], 'dim'))}"
    yield from (f"  {styled('doubt:', 'yellow')} {safe(doubt)}" for doubt in proposed.doubts)


def report(corrections: Sequence[Correction], *, written: bool) -> Iterator[str]:
    for correction in corrections:
        for result, reason in zip(correction.left, correction.reasons, strict=True):
            yield from check_text.result_lines(result)
            yield f"  {styled('left:', 'yellow')} {safe(reason)}"
        for key, reason in correction.not_upgraded.items():
            yield safe(f"{correction.path}: {key} stays a preprint: {reason}")
    fixed, upgraded, with_ids, left = (
        sum(len(getattr(correction, name)) for correction in corrections)
        for name in ("fixed", "upgraded", "with_ids", "left")
    )
    can_be = "" if written else "can be "
    done = [f"{count(fixed, 'reference')} {can_be}corrected"]
    if upgraded:
        done.append(f"{count(upgraded, 'preprint')} {can_be}upgraded")
    if with_ids:
        done.append(f"{count(with_ids, 'DOI')} {can_be}added")
    yield f"{', '.join(done)}{'' if written else ' with --write'}; {left:,} left for you to look at."
