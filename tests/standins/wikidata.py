"""Wikidata's `wbsearchentities` and `wbgetentities`, over entities in its JSON."""

from tests.standins.server import Reply

_MOST = 50


def error(code, *headers):
    return Reply({"error": {"code": code, "info": "See the documentation."}}, headers=headers)


def _terms(entity):
    for code in ("en", "mul"):
        if code in (entity.get("labels") or {}):
            yield "label", entity["labels"][code]["value"]
        yield from (("alias", alias["value"]) for alias in (entity.get("aliases") or {}).get(code, ()))


def _search(entities, query):
    """By the start of a name, in any case. Whole names come first."""
    wanted, limit, hits = query["search"].casefold(), min(int(query.get("limit", 7)), _MOST), []
    for entity in entities.values():
        matches = [(kind, text) for kind, text in _terms(entity) if text.casefold().startswith(wanted)]
        if matches and entity["id"].startswith("Q"):
            kind, text = min(matches, key=lambda match: len(match[1]))
            hit = {"id": entity["id"], "label": next(_terms(entity))[1], "match": {"type": kind, "text": text}}
            if "en" in (entity.get("descriptions") or {}):
                hit["description"] = entity["descriptions"]["en"]["value"]
            hits.append(hit)
    hits.sort(key=lambda hit: len(hit["match"]["text"]))
    more = {"search-continue": limit} if len(hits) > limit else {}
    return Reply({"searchinfo": {"search": query["search"]}, "search": hits[:limit], **more, "success": 1})


def _part(entity, query):
    props, languages = query["props"].split("|"), query["languages"].split("|")
    found = {key: entity[key] for key in ("id", "type", *(["modified"] * ("info" in props)), *props) if key in entity}
    for key in {"labels", "aliases"} & found.keys():
        found[key] = {code: given for code, given in (found[key] or {}).items() if code in languages}
    return found


def _entities(entities, redirects, query):
    ids, found = query["ids"].split("|"), {}
    if len(ids) > _MOST:
        return error("toomanyvalues")
    for asked in ids:
        target = redirects.get(asked, asked)
        found[asked] = _part(entities[target], query) if target in entities else {"id": asked, "missing": ""}
        if target != asked:
            found[asked]["redirects"] = {"from": asked, "to": target}
    return Reply({"entities": found, "success": 1})


def serve(server, *listed, redirects=None):
    """Returns the route, for tests that let only some requests through to it."""
    entities = {entity["id"]: entity for entity in listed}

    def route(request):
        if request.query["action"] == "wbsearchentities":
            return _search(entities, request.query)
        return _entities(entities, redirects or {}, request.query)

    server.routes["wikidata"] = route
    return route
