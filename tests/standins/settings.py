"""Settings that send every request to a stand-in."""

import json

from tests.standins.indexes import DOCUMENTED

_DUMPS = ("acl-dump", "arxiv-harvest", "dblp-dump", "openalex-dump", "retraction-watch-dump")


def text(server, *, quick=True, services=None, **top):
    tables = {name: {"url": server.url(name)} for name in (*DOCUMENTED, *_DUMPS, "serpapi", "wikidata")} | {"web": {}}
    for name, given in (services or {}).items():
        tables[name] = tables.get(name, {}) | given
    lines = [f"{key} = {json.dumps(value)}" for key, value in ({"trusted_hosts": [server.host]} | top).items()]
    for name, table in tables.items():
        values = ({"rate": 500} if quick else {}) | table
        lines += [f"[services.{name}]", *(f"{key} = {json.dumps(value)}" for key, value in values.items())]
    return "\n".join(lines)
