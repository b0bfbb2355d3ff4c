"""Loads: shapes of input, replacement, filters, coverage and damage."""

import datetime
import gzip
import io
import json
import tarfile

import pytest

from kg_verify import KgVerifyError
from tests.conftest import crossref, dblp, entry, paper
from tests.documents import zipped

TIDE = "Detecting Vulnerabilities in Tidal Sensor Firmware"
INVENTED = "Lichen Transformers for Canal Locks"
TWO = dblp(paper("a", TIDE), paper("b", "Moss Networks"))


def tar(members):
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode="w") as archive:
        for name, data in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return output.getvalue()


PACKINGS = {
    "plain": lambda data: data,
    "gzip": gzip.compress,
    "tar": lambda data: tar({"x/records": data, "README": b"About these records"}),
    "tar of gzip in gzip": lambda data: gzip.compress(tar({"records.gz": gzip.compress(data)})),
    "zip": lambda data: zipped({"records": data, "__MACOSX/._records": b"\0\5"}),
    "zip in tar": lambda data: tar({"records.zip": zipped({"records": data})}),
    "utf-16": lambda data: data.decode().encode("utf-16"),
}


def test_a_dump_has_the_limits_of_any_archive(space):
    with pytest.raises(KgVerifyError, match="holds more than 256 MB"):
        space.load(gzip.compress(crossref("10.99999/a", TIDE).encode() + (b" " * (1 << 20) + b"\n") * 257, 1))


@pytest.mark.parametrize("pack", PACKINGS.values(), ids=PACKINGS)
def test_packing_is_told_by_content(space, pack):
    assert space.load(pack(TWO.encode())).added == 2
    assert space.check(entry(TIDE)).verdict == "verified"


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "wrap",
    [lambda items: {"items": items}, lambda items: {"message-type": "work-list", "message": {"items": items}}, list],
)
def test_json_documents(space, wrap, indent):
    items = [json.loads(crossref(f"10.99999/{n}", TIDE)) for n in range(3)]
    assert space.load(json.dumps(wrap(items), indent=indent)).added == 3


def test_loading_twice_changes_nothing(space):
    rivals = crossref("10.99999/a", TIDE) + crossref("10.99999/a", "Another Title")
    paths = [space.write(text) for text in (TWO, rivals, entry(TIDE) + entry(INVENTED))]
    space.load(*paths, complete=True)
    before, pointer = space.triples(), (space.graph / "current.json").read_text()
    report = space.load(*paths, complete=True)
    assert (report.added, report.replaced, report.unchanged) == (0, 0, 5)
    assert (space.triples(), (space.graph / "current.json").read_text()) == (before, pointer)


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize("order", [1, -1])
def test_newer_record_wins_in_any_order(space, order, together):
    files = [
        dblp(paper("a", "An Old Title", pages="1-2", mdate="2022-01-01")),
        dblp(paper("a", TIDE, mdate="2023-01-01")),
    ][::order]
    for batch in [files] if together else [[file] for file in files]:
        space.load(*batch)
    assert space.status().records == 1
    assert space.check(entry(TIDE)).work.pages is None
    assert not any(b"An Old Title" in line for line in space.triples())


def test_entries_that_share_a_key_are_both_kept(space):
    assert space.load(entry(TIDE) + entry(INVENTED), authority=0.9).added == 2
    assert [space.check(entry(title)).verdict for title in (TIDE, INVENTED)] == ["verified", "verified"]


def test_large_load_uses_workers_and_locates_damage(space):
    records = [paper(n, f"Study number {n} of tides") for n in range(12000)]
    records[7000] = records[7000].replace("</title>", "")
    report = space.load(dblp(*records))
    assert (report.added, report.malformed, report.skipped[0].place.rpartition(":")[2]) == (11999, 1, "7004")


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (crossref("10.99999/a", TIDE) + '{"DOI": \n' + crossref("10.99999/b", TIDE), 2),
        (crossref("10.99999/a", TIDE) + crossref("10.99999/b", TIDE) + crossref("10.99999/c", TIDE, author=7), 3),
        (dblp(paper("a", TIDE), paper("b", "x").replace("</inproceedings>", ""), paper("c", TIDE)), 5),
        (entry(TIDE, key="a") + "@misc{b, title={x}\n" + entry(TIDE, key="c"), 7),
    ],
)
def test_malformed_record_is_counted_located_and_skipped(space, content, line):
    report = space.load(content)
    assert (report.added, report.malformed) == (2, 1)
    assert report.skipped[0].place.endswith(f":{line}")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(TWO.encode())[:-30], "truncated"),
        (tar({"a": TWO.encode(), "b": TWO.encode()})[: 1024 + 100], "truncated"),
        (tar({"a": TWO.encode(), "b": TWO.encode()})[:1024], "truncated"),
        (zipped({"a": TWO})[:-30], "truncated"),
        (TWO.removesuffix("</dblp>\n"), "truncated"),
        (crossref("10.99999/a", TIDE) + crossref("10.99999/b", TIDE)[:-20], "truncated"),
        (gzip.compress(b"<!DOCTYPE html><html>Making sure you are not a bot</html>"), "web page"),
        (tar({"a.xml": TWO.encode(), "b.xml": b"<html>Too many requests</html>"}), "web page"),
        (b"", "empty"),
        (bytes(range(256)), "no known form"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(gzip.compress(TWO.encode()))))), "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_broken_file_fails_the_load_and_leaves_the_graph(space, content, message):
    space.load(crossref("10.99999/z", "Kept"))
    before = space.triples()
    with pytest.raises(KgVerifyError, match=message):
        space.load(dblp(paper("new", INVENTED)), content)
    assert space.triples() == before


def test_xml_loads_no_outside_entity(space):
    secret = space.write("hush")
    doctype = f'<!DOCTYPE dblp [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    report = space.load(
        dblp(paper("a", "&x;"), paper("b", "M&uuml;ller")).replace('<!DOCTYPE dblp SYSTEM "dblp.dtd">', doctype)
    )
    everything = b"".join(space.triples()).decode()
    assert (report.malformed, "hush" in everything, "Müller" in everything) == (1, False, True)


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"years": (2021, 2022)}, 2),
        ({"types": ("book",)}, 1),
        ({"venues": ("J. Coast. Comput.",)}, 2),
        ({"venues": ("1234-5678",)}, 1),
        ({"doi_prefixes": ("10.8888",)}, 1),
    ],
)
def test_filters(space, options, kept):
    records = crossref("10.88888/a", "A", year=2019) + crossref("10.8888/b", "B", ISSN=["1234-5678"])
    report = space.load(records + crossref("10.99999/c", "C", venue="Other", type="book"), **options)
    assert (report.added, report.filtered) == (kept, 3 - kept)


@pytest.mark.parametrize("wanted", [False, True])
def test_citations_and_abstracts_are_kept_on_request(space, wanted):
    record = crossref("10.99999/a", TIDE, abstract="<jats:p>Salt water.</jats:p>", reference=[{"DOI": "10.99999/<b>"}])
    space.load(record, citations=wanted, abstracts=wanted)
    everything = b"".join(space.triples())
    assert (b'"Salt water."' in everything, b"<https://doi.org/10.99999/%3Cb%3E>" in everything) == (wanted, wanted)


def covered(space):
    return sorted((fact.venue, fact.year) for source in space.status().sources for fact in source.coverage)


def test_coverage_leaves_out_open_thin_and_partial_listings(space):
    sizes = {2019: 10, 2020: 10, 2021: 2, 2022: 10, 2023: 10, 2024: 10}
    records = [
        paper(f"{year}/{n}", f"Paper {year} {n}", year=year) for year, size in sizes.items() for n in range(size)
    ]
    records += [paper(venue, TIDE, venue=venue, journal=True) for venue in ("CoRR", "Nature", "ICSE Workshops")]
    space.load(dblp(*records), complete=True)
    assert covered(space) == [("ICSE", year) for year in (2019, 2020, 2022, 2023)]
    verdicts = [space.check(entry(INVENTED, year=year)).verdict for year in (2020, 2021, 2024)]
    assert verdicts == ["not_found", "unverifiable", "unverifiable"]


def test_coverage_needs_complete_and_follows_the_snapshot_date(space):
    space.load(TWO)
    space.load(TWO, complete=True, as_of=datetime.date(2021, 6, 1), source="early")
    assert covered(space) == []


def test_filtered_load_covers_only_what_it_kept_whole(space):
    records = crossref("10.88888/a", "A") + crossref("10.99999/b", "B") + crossref("10.99999/c", "C", year=2020)
    space.load(records, complete=True, doi_prefixes=("10.99999",))
    assert covered(space) == [("Journal of Coastal Computing", 2020)]


@pytest.mark.parametrize(
    "table",
    [
        "RetractionDate,OriginalPaperDOI,RetractionNature,\n2/13/2022 0:00,10.99999/a,Retraction,\n",
        "Export of 2024\n\nretractiondate;originalpaperdoi;retractionnature\r\n;;\r\n13.02.2022;10.99999/A;retraction\r\n",
        "2/13/2022 0:00,10.99999/a,Retraction\nRetractionDate,OriginalPaperDOI,RetractionNature\n",
        "Retraction Date\tOriginal Paper DOI\tRetraction Nature\n2022-02-13\thttps://doi.org/10.99999/a\tRetraction\n",
    ],
)
def test_retraction_watch_as_spreadsheets_save_it(space, table):
    space.load(table)
    assert "retracted on 2022-02-13" in space.check(entry(TIDE, doi="10.99999/a")).findings[0].message


@pytest.mark.parametrize("saved", ["56416.0", '"56416,0"'])
def test_a_retraction_saved_with_a_decimal_point_is_the_same_record(space, saved):
    table = "Record ID,RetractionDate,OriginalPaperDOI,RetractionNature\n{},2022-02-13,10.99999/a,Retraction\n"
    space.load(table.format("56416"))
    space.load(table.format(saved))
    assert space.status().records == 1
