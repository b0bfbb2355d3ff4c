"""The pages of the review loop."""

from urllib.parse import quote

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from kg_verify import api
from kg_verify.api.request_models import EmptyRequest, GivenRuling, ImportRequest, WithdrawRequest
from kg_verify.model import Claim, KgVerifyError, Result
from kg_verify.server.operations.table import DecideShown
from kg_verify.server.web import forms
from kg_verify.server.web.rendering import REVIEWER, download, page

_MOST_SHOWN = 100


async def _review(request: Request, **values: object) -> Response:
    service = forms.service(request)
    decisions, waiting = await service.call("decisions", EmptyRequest()), service.queue.listed()
    return page(request, "review.html", 200, waiting=waiting, decisions=decisions[::-1], most=_MOST_SHOWN, **values)


def _shown(request: Request) -> list[Result | Claim]:
    """What a form is about: in a job's results, or else in the queue."""
    if id := request.query_params.get("job"):
        job = request.app.state.jobs.get(id)
        found = job.task.result() if job.task.done() else []
        every = (
            found if isinstance(found, list) else [r for paper in getattr(found, "papers", ()) for r in paper.results]
        )
    else:
        every = forms.service(request).queue.listed()
    if not (matching := [one for one in every if api.subject_of(one) == request.path_params["subject"]]):
        raise HTTPException(404, "This result is no longer at hand. Check it again.")
    return matching


async def _decide(request: Request) -> Response:
    (shown, *_), job = (matching := _shown(request)), request.query_params.get("job")
    if request.method != "POST":
        return page(request, "decide.html", shown=shown, job=job)
    async with forms.form(request) as fields:
        given = {name: forms.field(fields, name) for name in ("verdict", "reason", "by", "field", "value", "record")}
    values = {given["field"] or "value": given["value"]} if given["value"] else {}
    said: dict[str, object] = {name: given[name] for name in ("verdict", "reason", "by")}
    said |= {"right": given["verdict"] == shown.verdict, "values": values, "record": given["record"] or None}
    ruling = GivenRuling.parse(said).as_ruling()
    decision = await forms.service(request).call("decide-shown", DecideShown(shown, ruling))
    for one in matching:
        api.apply_decision(one, decision)
    response = RedirectResponse(
        f"/results/{quote(job, safe='')}#{request.path_params['subject']}" if job else "/review", 303
    )
    response.set_cookie(REVIEWER, quote(ruling.by[:200]), max_age=365 * 86400, httponly=True)
    return response


async def _withdraw(request: Request) -> Response:
    await forms.service(request).call("withdraw", WithdrawRequest.parse(request.path_params))
    return RedirectResponse("/review", 303)


async def _exchange(request: Request) -> Response:
    service = forms.service(request)
    if request.method != "POST":
        rows = msgspec.json.Encoder().encode_lines(await service.call("decisions", EmptyRequest()))
        return download(rows, "decisions.jsonl", "application/jsonl")
    async with forms.form(request) as fields:
        if not (files := forms.files(fields)):
            raise KgVerifyError("Choose a file of decisions.")
        text = api.InputFile(await files[0].read(), files[0].filename or "").text
    return await _review(request, imported=await service.call("import", ImportRequest(text=text)))


ROUTES = [
    Route("/review", _review),
    Route("/review/decisions", _exchange, methods=["GET", "POST"]),
    Route("/review/decide/{subject}", _decide, methods=["GET", "POST"]),
    Route("/review/withdraw/{id}", _withdraw, methods=["POST"]),
]
