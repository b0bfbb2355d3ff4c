"""Sentences with their sources, for a terminal."""

from collections import Counter
from collections.abc import Iterable, Iterator

from kg_verify.model import Answer, Attribution, Citation
from kg_verify.reports import summary
from kg_verify.reports.claim_text import STYLES, tally
from kg_verify.reports.terminal import safe, styled


def _citation(citation: Citation, sentence: Attribution) -> Iterator[str]:
    """A citation that is not worth relying on is folded into one line, unless it speaks against the sentence."""
    name = summary.cited_name(citation)
    if citation.verdict == "refuted":
        yield f"  {styled('against', 'red')} {safe(name)}"
    elif citation.tier == "low":
        yield "  " + styled(f"▸ {citation.confidence:.2f} {name}: {citation.reason}", "dim")
        return
    else:
        look = f"  Worth a look: {citation.reason[0].lower()}{citation.reason[1:]}" if citation.reason else ""
        style = "green" if citation.tier == "high" else "yellow"
        yield f"  {styled(f'{citation.confidence:.2f} {name}', style)}{safe(look)}"
        yield "    " + styled(summary.factors(citation), "dim")
    for passage in (passage for passage in sentence.evidence if passage.source == citation.source):
        yield f"    {passage.start}–{passage.end}: “{safe(passage.text)}”"


def sentence_lines(sentence: Attribution) -> Iterator[str]:
    verdict = styled(sentence.verdict, STYLES[sentence.verdict])
    sure = "" if sentence.verdict == "unknown" else f" ({sentence.confidence:.2f})"
    yield f"{verdict}{sure}: {styled(sentence.problem or sentence.text, 'bold')}"
    for clause in sentence.clauses if sentence.verdict != "supported" else ():
        which = f"{styled(clause.verdict, STYLES[clause.verdict])} “{safe(clause.text)}” " * (len(sentence.clauses) > 1)
        yield f"  {which}{safe(clause.reason)}".rstrip()
    yield from (f"  {styled(remark, 'yellow')}" for remark in summary.on_markers(sentence))
    for citation in sentence.citations:
        yield from _citation(citation, sentence)
    for near in sentence.evidence[: sentence.verdict == "unknown"]:
        yield "  " + styled(f"nearest: {near.source} {near.start}–{near.end}: “{near.text}”", "dim")


def report(answers: Iterable[Answer]) -> Iterator[str]:
    verdicts = Counter[str]()
    for sentence in (sentence for answer in answers for sentence in answer.sentences):
        verdicts[sentence.verdict] += 1
        yield from sentence_lines(sentence)
        yield ""
    yield f"{tally(verdicts, 'sentence')}. Attribution rate: {verdicts['supported'] / (verdicts.total() or 1):.0%}"
