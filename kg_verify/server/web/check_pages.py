"""The pages that check references and answers."""

import asyncio
from datetime import date

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from kg_verify.api import output, page_parts
from kg_verify.api.request_models import ClaimRequest
from kg_verify.model import Answer, KgVerifyError
from kg_verify.server.operations.uploads import Checked
from kg_verify.server.web import forms
from kg_verify.server.web.jobs import PageJob
from kg_verify.server.web.rendering import download, page

_PAPERS_A_PAGE = 20
_REPORTS: dict[output.CheckFormat, str] = {"html": "text/html", "csv": "text/csv", "jsonl": "application/jsonl"}


async def _check(request: Request) -> Response:
    if request.method != "POST":
        return page(request, "references.html")
    async with forms.form(request) as fields:
        folder, given = await forms.saved(fields, forms.field(fields, "text"))
    given.for_page = True
    return RedirectResponse(f"/results/{request.app.state.jobs.start('check-uploads', given, folder)}", 303)


async def _answer(request: Request) -> Response:
    if request.method != "POST":
        return page(request, "answer.html")
    async with forms.form(request) as fields:
        text, pasted = forms.field(fields, "text"), forms.field(fields, "sources")
        if not any(map(str.isalnum, text)):
            raise KgVerifyError("Paste the answer that is to be checked.")
        if pasted or forms.files(fields):
            folder, given = await forms.saved(fields, pasted)
            given.answer = text
            id = request.app.state.jobs.start("attribute-uploads", given, folder)
        else:
            id = request.app.state.jobs.start("claim", ClaimRequest.parse({"text": text}))
    return RedirectResponse(f"/results/{id}", 303)


def _papers(request: Request, checked: Checked) -> Response:
    ranked = sorted(enumerate(map(page_parts.PaperTally.of, checked.papers)), key=lambda pair: pair[1].need)
    chosen = request.query_params.get("paper")
    shown = [number for number, _ in ranked if chosen in (None, str(number))][:_PAPERS_A_PAGE]
    values = {"ranked": ranked, "counts": page_parts.total([tally for _, tally in ranked]), "today": date.today()}
    values["totals"] = page_parts.Overview(checked.papers)
    results = {number: sorted(checked.papers[number].results, key=page_parts.urgency) for number in shown}
    return page(request, "checked.html", checked=checked, results=results, id=request.path_params["id"], **values)  # type: ignore[arg-type]


def _job(request: Request) -> PageJob:
    job: PageJob = request.app.state.jobs.get(request.path_params["id"])
    return job


async def _results(request: Request) -> Response:
    # Most are done by then, and the page of progress is never seen.
    await asyncio.wait([(job := _job(request)).task], timeout=0.7)
    if not job.task.done():
        return page(request, "waiting.html", progress=job.progress)
    found, id = job.task.result(), request.path_params["id"]
    if job.operation == "check-uploads":
        return await run_in_threadpool(_papers, request, found)
    by_graph = job.operation == "claim"
    return page(request, "answered.html", id=id, sentences=found if by_graph else found.sentences, by_graph=by_graph)


def _file(found: object, name: str) -> Response:
    if isinstance(found, Answer) and name == "cited.md" and found.cited:
        return download(found.cited, name, "text/markdown")
    if isinstance(found, Checked):
        for format, media_type in _REPORTS.items():
            if name == f"report.{format}":
                return download(
                    "".join(output.check_report(found.papers, format, lambda: found.dates)), name, media_type
                )
        for place, (content, _) in found.corrected.items():
            if name == f"{place}.bib":
                stem = found.papers[place].file.rpartition(".")[0] or "references"
                return download(content, f"{stem}-corrected.bib", "application/x-bibtex")
    raise HTTPException(404, "There is no such file.")


async def _download(request: Request) -> Response:
    return await run_in_threadpool(_file, await asyncio.shield(_job(request).task), request.path_params["name"])


ROUTES = [
    Route("/", _check, methods=["GET", "POST"]),
    Route("/answer", _answer, methods=["GET", "POST"]),
    Route("/results/{id}", _results),
    Route("/results/{id}/{name}", _download),
]
