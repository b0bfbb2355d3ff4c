"""Times the peers. It is run by the Python of a throwaway environment that has them, with their network sources off."""

import json
import os
import sys
import time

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


def hallucinator_rate(database, references):
    """References per CPU-second. A reference is [title, authors], or a string that the peer has to read."""
    import hallucinator

    config = hallucinator.ValidatorConfig()
    config.dblp_offline_path, config.url_match, config.disabled_dbs, config.num_workers = database, False, ONLINE, 1
    validator, extractor = hallucinator.Validator(config), hallucinator.PdfExtractor()
    with open(references, encoding="utf-8") as file:
        given = json.load(file)
    start = time.process_time()
    read = [
        extractor.parse_reference(item) if isinstance(item, str) else hallucinator.Reference(*item) for item in given
    ]
    validator.check([reference for reference in read if reference and reference.title])
    return len(given) / (time.process_time() - start)


if __name__ == "__main__":
    print({"citecheck-build": citecheck_build, "hallucinator-rate": hallucinator_rate}[sys.argv[1]](*sys.argv[2:]))
