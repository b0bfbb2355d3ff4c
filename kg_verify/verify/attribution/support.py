"""Holds a paper's citing sentences against the works that they cite."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from kg_verify.model import Attribution, Paper, Progress, Result
from kg_verify.verify.attribution import citing, verdict, withdrawing
from kg_verify.verify.attribution.libraries import GraphTexts
from kg_verify.verify.attribution.retrieval import PassageIndex
from kg_verify.verify.attribution.texts import SourceText
from kg_verify.verify.references.codes import finding

# A paper cites for many reasons, to disagree among them, so only a plain contradiction is held against it.
_TO_ACCUSE = 0.8


def _text(result: Result, graph: GraphTexts, full_texts: list[SourceText]) -> SourceText | None:
    known = graph.of_record(result.work.sources[0].record) if result.work else None
    if not (full := next((text for text in full_texts if text.is_work(result.reference)), None)):
        return known if known and known.content else None
    return (
        replace(known, name=full.name, content=full.content, guessed_encoding=full.guessed_encoding, vouched=None)
        if known
        else full
    )


def _judged(claim: str, text: SourceText | None, result: Result) -> Attribution:
    if not text:
        lack = "The graph has no abstract of the work" if result.work else "The work was not found"
        return verdict.undecided(claim, f"{lack}, and its full text was not given.")
    found = verdict.attribution(claim, PassageIndex([text]), {text: f"[{result.key}]"})
    if found.verdict == "refuted" and found.confidence < _TO_ACCUSE:
        withdrawing.withdraw(found, "The source may say otherwise.")
    withdrawing.discount_misread(found, result.reference.guessed_encoding or "", [text])
    if found.verdict == "refuted":
        message = f"Cited for “{claim}”, but the work says “{found.evidence[0].text}”"
        result.findings.append(
            finding("support", "contradicted", message, sources=result.work.sources if result.work else ())
        )
    return found


def applied(
    papers: Iterable[Paper], graph: GraphTexts, full_texts: list[SourceText], progress: Progress | None
) -> Iterator[Paper]:
    for paper in papers:
        cited = citing.of_paper(paper.text, [result.reference for result in paper.results])
        for done, (place, sentences) in enumerate(cited.items()):
            if progress:
                progress(done, len(cited), f"Reading what {paper.file} cites")
            result = paper.results[place]
            text = _text(result, graph, full_texts)
            for sentence, claim in sentences:
                found = _judged(claim, text, result)
                found.key, found.start, found.end = result.key, sentence.start, sentence.end
                found.text = paper.text[sentence.start : sentence.end]
                result.support.append(found)
        if paper.results and not cited:
            message = "No sentence that cites an entry was found, so support was not checked."
            paper.results[0].findings.append(finding("support", "entry", message))
        paper.text = ""
        yield paper
