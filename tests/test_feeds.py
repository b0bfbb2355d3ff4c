"""`refresh` by download, against stand-ins for each source's distribution."""

import gzip
import hashlib
import io
import json
import tarfile
from datetime import timedelta

import pytest

import kg_verify
from kg_verify.ingest import checkpoints
from kg_verify.refreshing.feeds import today
from tests.conftest import cli, crossref, dblp, entry, openalex, rows
from tests.standins.server import FAULTS, Reply, file
from tests.test_refresh import counts, papers, titles

RETRACTIONS = (
    "Record ID,Title,RetractionDate,OriginalPaperDOI,RetractionNature,\n1,Tides,1/2/2020 0:00,10.99999/a,Retraction,\n"
)


def publish(server, day, text, checksum=None):
    """Makes a DBLP release the newest."""
    data = gzip.compress(text.encode(), 0)
    listed = [{"id": f"10.4230/dblp.xml.{name}"} for name in ("2020-01-01", day, "2021-01-01", "latest")]

    def dumps(request):
        if request.path == f"{day[:4]}/dblp-{day}.xml.gz.md5":
            return Reply(f"{checksum or hashlib.md5(data).hexdigest()}  dblp-{day}.xml.gz\n")
        return file(request, data) if request.path == f"{day[:4]}/dblp-{day}.xml.gz" else Reply("", 404)

    server.routes |= {"datacite": lambda request: Reply({"data": listed}), "dblp-dump": dumps}
    return data


def downloads(server, service):
    return [request for request in server.asked(service) if request.method == "GET" and request.path.endswith(".gz")]


@pytest.fixture(autouse=True)
def roomy_disk(monkeypatch):
    """The releases here are far smaller than the real ones that the plan reckons with."""
    monkeypatch.setattr("kg_verify.refreshing.run._PEAK_BYTES", 1)


def test_dblp_from_nothing_and_a_month_later(space, server):
    publish(server, "2026-10-03", dblp(*papers(range(50))))
    assert (
        "is 1 download, of 0.1 MB. It needs up to" in cli("refresh", "dblp", "--dry-run", "--graph", space.graph).stdout
    )
    assert not downloads(server, "dblp-dump")
    assert counts(space.refresh("dblp")) == (50, 0, 0)
    assert space.check(entry("An Invented Paper", year=2016)).verdict == "not_found"
    assert cli("refresh", "--graph", space.graph).stdout == "dblp: up to date, as of 2026-10-03.\n"
    assert len(downloads(server, "dblp-dump")) == 1
    publish(server, "2026-11-01", dblp(*papers(range(1, 52))))
    done = space.refresh()
    assert (counts(done), done.date) == ((2, 0, 1), "2026-11-01")
    assert not list(space.graph.glob("downloads/*"))


def test_a_disk_that_is_too_small(space, server, monkeypatch):
    monkeypatch.setattr("kg_verify.refreshing.run._PEAK_BYTES", 10**12)
    publish(server, "2026-10-03", dblp(*papers(range(50))))
    assert "disk is too small" in space.refresh("dblp").reason
    assert counts(space.refresh("dblp", years=(2015, 2015))) == (10, 0, 0)


def test_a_download_goes_on_within_a_run_and_across_runs(space, server):
    data = publish(server, "2026-10-03", dblp(*papers(range(50))))
    whole = server.routes["dblp-dump"]

    def flaky(request):
        if request not in (asked := downloads(server, "dblp-dump")):
            return whole(request)
        return file(request, data, cut=3000) if len(asked) <= 2 else Reply("", 403)

    server.routes["dblp-dump"] = flaky
    assert space.refresh("dblp").outcome == "failed"
    server.routes["dblp-dump"] = whole
    assert counts(space.refresh("dblp")) == (50, 0, 0)
    ranges = [request.headers.get("Range") for request in downloads(server, "dblp-dump")]
    assert (ranges[:2], ranges[-1]) == ([None, "bytes=3000-"], "bytes=6000-")


@pytest.mark.parametrize("fault", ["checksum", "shrunk", "page", "403", "500", "empty", "all pages"])
def test_a_bad_release_leaves_the_graph(space, server, fault):
    publish(server, "2026-10-03", dblp(*papers(range(50))))
    space.refresh("dblp")
    before = space.triples()
    publish(
        server, "2026-11-01", dblp(*papers(range(5 if fault == "shrunk" else 60))), "0" * 32 * (fault == "checksum")
    )
    whole = server.routes["dblp-dump"]
    if fault in FAULTS:
        server.routes["dblp-dump"] = lambda request: (FAULTS[fault] if request.path.endswith(".gz") else whole)(request)
    elif fault == "all pages":
        server.routes["dblp-dump"] = FAULTS["page"]
    assert (space.refresh().outcome, space.triples()) == ("failed", before)
    publish(server, "2026-11-01", dblp(*papers(range(60))))
    assert counts(space.refresh()) == (10, 0, 0)


def test_a_bare_refresh_goes_on_past_a_failure_and_is_one_write(space, server):
    space.load(dblp(*papers(range(50))), RETRACTIONS, openalex(1, "One Record"), space.write(entry("Mine"), "mine.bib"))
    space.load(anthology(1))
    before = space.triples()
    server.routes["datacite"] = FAULTS["500"]
    server.routes["acl-dump"] = lambda request: file(request, anthology(2))
    server.routes["retraction-watch-dump"] = lambda request: file(
        request, f"{RETRACTIONS}2,Dunes,1/3/2020,10.99999/b,Retraction,\n".encode()
    )
    done = cli("refresh", "--format", "jsonl", "--graph", space.graph, status=2)
    outcomes = {
        "acl": "refreshed",
        "dblp": "failed",
        "mine.bib": "skipped",
        "openalex": "skipped",
        "retraction-watch": "refreshed",
    }
    assert {row["source"]: row["outcome"] for row in rows(done)} == outcomes
    assert "dblp was not refreshed. datacite is unavailable" in done.stderr
    assert [space.refresh(name).outcome for name in ("acl", "retraction-watch")] == ["current"] * 2
    kg_verify.rollback(graph=space.graph)
    assert space.triples() == before


def anthology(count):
    listed = "".join(f'<paper id="{n}"><title>Parsing Tides {n}</title></paper>' for n in range(count))
    volume = f'<collection id="2020.acl"><volume id="1"><meta><booktitle>ACL</booktitle><year>2020</year></meta>{listed}</volume></collection>'
    files = {"data/xml/2020.acl.xml": volume} | (
        {"package.json": "{}", "python/tests/data/xml/x.xml": "<a/>"} if count > 1 else {}
    )
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode="w") as archive:
        for name, text in files.items():
            info = tarfile.TarInfo(f"acl-anthology-master/{name}")
            info.size = len(text)
            archive.addfile(info, io.BytesIO(text.encode()))
    return gzip.compress(output.getvalue(), mtime=0)


def bucket(day, partitions, **removals):
    files = {
        f"updated_date={updated}/part_0000.gz": gzip.compress(text.encode(), mtime=0)
        for updated, text in partitions.items()
    }
    listed = [{"url": f"s3://openalex/data/jsonl/works/{name}", "meta": {"content_length": len(data), "record_count": 2}} for name, data in files.items()]  # fmt: skip
    files |= {f"{name}.csv.gz": gzip.compress(text.encode()) for name, text in removals.items()}
    return files | {"manifest.json": json.dumps({"date": day, "files": listed}).encode()}


def offer(server, files):
    server.routes["openalex-dump"] = lambda request: (
        file(request, files[request.path]) if request.path in files else Reply("", 404)
    )


OLD = {"2026-01-05": openalex(1, "Old") + openalex(2, "Ancient", year=1990), "2026-03-01": "".join(openalex(n, name) for n, name in enumerate(["Deleted", "Merged", "Redated", "Edited"], 3))}  # fmt: skip
NEW = {"2026-01-05": OLD["2026-01-05"], "2026-04-08": openalex(5, "Redated", year=1991) + openalex(6, "Edited Again"), "2026-07-01": openalex(7, "New") + openalex(8, "New but Ancient", year=1990)}  # fmt: skip
DELETED = "work_id,deleted_date\nhttps://openalex.org/W3,2026-05-01\nhttps://openalex.org/W99,2024-01-01\n"
MERGED = "id,merge_into_id,merge_date\nhttps://openalex.org/W4,https://openalex.org/W7,2026-06-01\n"


@pytest.mark.parametrize("on_disk", [False, True])
@pytest.mark.parametrize("merges", [False, True])
def test_openalex_partitions_deletions_and_merges(space, server, on_disk, merges):
    space.load(openalex(8, "New but Ancient", year=1990))

    def release(files, **options):
        offer(server, files)
        folder = [space.write(data, f"{len(files)}/works/{name}") for name, data in files.items()][-1].parent.parent
        return space.refresh("openalex", dump=folder if on_disk else None, **options)

    assert counts(release(bucket("2026-04-08", OLD), years=(2000, 9999))) == (5, 0, 0)
    server.log.clear()
    done = release(bucket("2026-07-08", NEW, deleted_ids=DELETED, **{"merged_ids": MERGED} if merges else {}))
    assert (counts(done), done.date) == ((1, 1, 2 + merges), "2026-07-08")
    assert titles(space) == ["Edited Again", *["Merged"] * (not merges), "New", "New but Ancient", "Old"]
    assert not any("2026-01-05" in request.path for request in server.log)


def test_openalex_goes_on_from_the_partition_that_failed(space, server, monkeypatch):
    monkeypatch.setattr(checkpoints, "SECONDS", 0)
    files = bucket("2026-04-08", {f"2026-01-{n:02}": openalex(n, f"Work {n}") for n in range(1, 21)})
    offer(server, {name: data for name, data in files.items() if "01-20" not in name})
    assert space.refresh("openalex").outcome == "failed"
    offer(server, files)
    server.log.clear()
    done = space.refresh("openalex")
    assert (counts(done), done.report.resumed) == ((20, 0, 0), True)
    assert len(downloads(server, "openalex-dump")) < 20


def test_openalex_releasing_meanwhile(space, server):
    offer(server, files := bucket("2026-04-08", OLD))
    changing = lambda *_: files.update({"manifest.json": bucket("2026-07-08", NEW)["manifest.json"]})  # noqa: E731
    assert "published a release" in kg_verify.refresh("openalex", graph=space.graph, progress=changing)[0].reason


def harvestable(server, lines):
    def works(request):
        filters = dict(part.split(":", 1) for part in request.query["filter"].split(","))
        items = [json.loads(line) for line in lines]
        items = [
            i
            for i in items
            if filters.get("from-index-date", "") <= i["indexed"]["date-time"][:10] <= filters["until-index-date"]
        ]
        items = [item for item in items if item["DOI"].startswith(filters.get("prefix", ""))]
        start, size = int(request.query["cursor"].strip("*+/=") or 0), int(request.query["rows"])
        return Reply(
            {"status": "ok", "message": {"next-cursor": f"+/{start + size}=", "items": items[start : start + size]}}
        )

    server.routes["crossref"] = works


def indexed(days_ago):
    return {"date-time": f"{today() - timedelta(days_ago)}T10:00:00Z"}


def test_crossref_data_file_then_harvest(space, server):
    assert "--from FOLDER" in space.refresh("crossref").reason
    space.write(gzip.compress(crossref("10.99999/a", "Tides", indexed=indexed(4)).encode()), "Data File/0.jsonl.gz")
    space.refresh("crossref", dump=space.folder / "Data File", years=(2020, 2030))
    retracted = crossref("10.99999/a", "Tides", indexed=indexed(2), updated_by=[{"type": "retraction"}])
    many = [crossref(f"10.99999/{n}", f"Work {n}", indexed=indexed(1), year=2021 - n % 2 * 30) for n in range(2000)]
    harvestable(server, [retracted, *many, crossref("10.99999/today", "Today", indexed=indexed(0))])
    done = space.refresh()
    assert (counts(done), done.date) == ((1000, 1, 0), str(today() - timedelta(1)))
    assert space.check(entry("Tides", journal="Journal of Coastal Computing")).verdict == "retracted"
    assert space.refresh().outcome == "current"


def test_a_part_of_crossref_needs_no_data_file(space, server):
    harvestable(server, [crossref("10.99999/a", "Wanted"), crossref("10.99998/a", "Unwanted")])
    space.refresh("crossref", doi_prefixes=("10.99999",))
    assert (titles(space), len(server.log)) == (["Wanted"], 1)


def oai(body):
    return Reply(
        f'<?xml version="1.0" encoding="UTF-8"?>\n<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><request metadataPrefix="arXivRaw"/>{body}</OAI-PMH>'
    )


def test_arxiv_harvest(space, server, monkeypatch):
    def record(n):
        return f'<record><header><datestamp>2026-01-01</datestamp></header><metadata><arXivRaw xmlns="http://arxiv.org/OAI/arXivRaw/"><id>2106.0000{n}</id><title>Preprint {n}</title><authors>Mara Quill</authors></arXivRaw></metadata></record>'

    pages = {
        None: oai(f'<ListRecords>{record(1)}<resumptionToken cursor="0">a&amp;b</resumptionToken></ListRecords>'),
        "a&b": Reply("", 403),
    }
    server.routes["arxiv-harvest"] = lambda request: pages[request.query.get("resumptionToken")]
    assert space.refresh("arxiv").outcome == "failed"
    pages["a&b"] = oai(f'<ListRecords>{record(2)}<resumptionToken cursor="1"/></ListRecords>')
    assert counts(space.refresh("arxiv")) == (2, 0, 0)
    assert [sorted(request.query) for request in server.log] == [
        ["metadataPrefix", "verb"],
        *[["resumptionToken", "verb"]] * 2,
    ]
    deleted = '<record><header status="deleted"><identifier>oai:arXiv.org:2106.00001</identifier></header></record>'
    pages[None] = oai(f"<ListRecords>{record(3)}{deleted}</ListRecords>")
    assert (counts(space.refresh(force=True)), titles(space)) == ((1, 0, 1), ["Preprint 2", "Preprint 3"])
    assert server.log[-1].query["from"] == str(today() - timedelta(1))
    pages[None] = oai('<error code="noRecordsMatch"/>')
    assert counts(space.refresh(force=True)) == (0, 0, 0)
