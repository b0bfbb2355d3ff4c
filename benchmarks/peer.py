"""Times the peers. It is run by the Python of a throwaway environment that has them, with their network sources off."""

import json
import os
import sys
import time
from contextlib import suppress

ONLINE = [
    "CrossRef", "arXiv", "Semantic Scholar", "ACL Anthology", "Europe PMC", "PubMed", "IACR ePrint", "DOI", "OpenAlex",
    "GovInfo", "PatentsView", "Standards", "Open Library", "SSRN", "NeurIPS", "Local Corpus",
]  # fmt: skip


def citecheck_build(dump, cache):
    os.environ["XDG_CACHE_HOME"] = cache
    import citecheck

    start = time.perf_counter()
    citecheck.build_dblp(dump)
    return time.perf_counter() - start


def citecheck_rate(cache, references):
    """References per CPU-second, each given as [title, authors]."""
    os.environ |= {"XDG_CACHE_HOME": cache, "CITECHECK_ABLATE": "ids,anchored"}
    import citecheck

    class Offline(citecheck.Checker):
        def _searches(self, entry, *_, **__):
            return [("DBLP", citecheck.dblp_search, (entry["title"],))]

    with open(references, encoding="utf-8") as file:
        given = [{"title": title, "authors": people} for title, people in json.load(file) if title]
    checker, start = Offline(None), time.process_time()
    for entry in citecheck.json_entries("-", json.dumps(given)):
        with suppress(Exception):  # It raises on a few TeX names.
            checker.check(entry | {"url": ""})
    return len(given) / (time.process_time() - start)


def _hallucinator(database):
    import hallucinator

    config = hallucinator.ValidatorConfig()
    config.dblp_offline_path, config.url_match, config.disabled_dbs, config.num_workers = database, False, ONLINE, 1
    return hallucinator.Validator(config), hallucinator.PdfExtractor()


def _extracted(extractor, file):
    try:
        return extractor.extract(file).references
    except (RuntimeError, ValueError):
        return []


def hallucinator_extract(*files):
    import hallucinator

    extractor = hallucinator.PdfExtractor()
    return [[(found.title, found.raw_citation or "") for found in _extracted(extractor, file)] for file in files]


def hallucinator_papers(database, *files):
    """Papers per CPU-second."""
    validator, extractor = _hallucinator(database)
    start = time.process_time()
    for file in files:
        validator.check([found for found in _extracted(extractor, file) if found.title and not found.skip_reason])
    return len(files) / (time.process_time() - start)


def hallucinator_rate(database, references):
    """References per CPU-second. A reference is [title, authors], or a string that the peer has to read."""
    import hallucinator

    validator, extractor = _hallucinator(database)
    with open(references, encoding="utf-8") as file:
        given = json.load(file)
    start = time.process_time()
    read = [
        extractor.parse_reference(item) if isinstance(item, str) else hallucinator.Reference(*item) for item in given
    ]
    validator.check([reference for reference in read if reference and reference.title])
    return len(given) / (time.process_time() - start)


if __name__ == "__main__":
    print("\n" + json.dumps(globals()[sys.argv[1].replace("-", "_")](*sys.argv[2:])))
