"""Brings a mirror up to date. Each node holds a digest of itself and its relationships, so only changes are sent."""

import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from kg_verify.model import KgVerifyError, Mirrored, Progress
from kg_verify.net import bolt
from kg_verify.net.bolt import OURS
from kg_verify.reports import property_graph
from kg_verify.reports.property_graph import LABELS, Alias, MirrorNode, Shape
from kg_verify.store import rdf
from kg_verify.store.facts import Documents
from kg_verify.store.reader import Reader

_BATCH = 1000
_GONE = "removed"
# A relationship belongs to the node that it starts at, except that a work has its authors.
_SCHEMA = """
    PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -200000;
    CREATE TABLE nodes (id PRIMARY KEY, label, properties, digest) WITHOUT ROWID;
    CREATE TABLE edges (owner, type, other, properties, PRIMARY KEY (owner, type, other, properties)) WITHOUT ROWID;
    CREATE TABLE aliases (address PRIMARY KEY, id) WITHOUT ROWID;
    CREATE TABLE held (id PRIMARY KEY, label, digest) WITHOUT ROWID;
    CREATE VIEW links AS SELECT DISTINCT owner, type, label, nodes.id AS other, edges.properties FROM edges
        LEFT JOIN aliases ON address = other JOIN nodes ON nodes.id = coalesce(aliases.id, other)
        WHERE owner != nodes.id;
"""
_INWARD = "WROTE"


def _stage(db: sqlite3.Connection, shapes: Iterable[Shape], progress: Progress | None) -> None:
    for number, shape in enumerate(shapes):
        if isinstance(shape, Alias):
            db.execute("INSERT INTO aliases VALUES (?, ?) ON CONFLICT DO UPDATE SET id = min(id, excluded.id)", shape)
        elif isinstance(shape, MirrorNode):
            # Of a name's spellings, the same one wins in any order.
            query = """INSERT INTO nodes VALUES (?, ?, ?, NULL)
                ON CONFLICT DO UPDATE SET properties = max(properties, excluded.properties)"""
            properties = {name: None if value in ("", []) else value for name, value in shape.properties.items()}
            db.execute(query, (shape.id, shape.label, msgspec.json.encode(properties)))
        else:
            ends = (shape.end, shape.start) if shape.type == _INWARD else (shape.start, shape.end)
            db.execute(
                "INSERT OR IGNORE INTO edges VALUES (?, ?, ?, ?)",
                (ends[0], shape.type, ends[1], msgspec.json.encode(shape.properties)),
            )
        if progress and number % 10_000 == 0:
            progress(number, None, "Resolving the works")


def _links(db: sqlite3.Connection, id: str) -> list[Any]:
    return sorted(db.execute("SELECT type, label, other, properties FROM links WHERE owner = ?", (id,)))


def _batches(db: sqlite3.Connection, query: str) -> Iterator[tuple[str, list[Any]]]:
    for label in LABELS:
        rows = db.execute(query, (label,))
        while batch := list(islice(rows, _BATCH)):
            yield label, batch


def _unlink(transaction: Any, label: str, ids: list[str]) -> None:
    for pattern in ("-[r]->()", f"<-[r:{_INWARD}]-()")[: 1 + (label == "Work")] if label != "Person" else ():
        query = f"UNWIND $ids AS id MATCH (n:{label} {{{OURS}: id}}){pattern} WHERE r.{OURS} IS NOT NULL DELETE r"
        transaction.run(query, ids=ids).consume()


def _link(transaction: Any, label: str, rows: list[tuple[str, str, list[Any]]], old: list[str]) -> None:
    """The digest is set last and with the relationships, so a run that is cut off is taken up by the next."""
    _unlink(transaction, label, old)
    groups = defaultdict(list)
    for id, _, links in rows:
        for type, other_label, other, properties in links:
            groups[type, other_label].append({"a": id, "b": other, "p": msgspec.json.decode(properties) | {OURS: id}})
    for (type, other_label), links in groups.items():
        made = f"(b)-[r:{type}]->(a)" if type == _INWARD else f"(a)-[r:{type}]->(b)"
        ends = f"MATCH (a:{label} {{{OURS}: l.a}}) MATCH (b:{other_label} {{{OURS}: l.b}})"
        query = f"UNWIND $links AS l {ends} CREATE {made} SET r += l.p"
        transaction.run(query, links=links).consume()
    query = f"UNWIND $rows AS row MATCH (n:{label} {{{OURS}: row.id}}) SET n.kgv_digest = row.digest"
    transaction.run(query, rows=[{"id": id, "digest": digest} for id, digest, _ in rows]).consume()


def _send(db: sqlite3.Connection, session: Any, done: Mirrored, progress: Progress | None) -> None:
    differing = "FROM nodes LEFT JOIN held USING (id) WHERE nodes.label = ? AND held.digest IS NOT nodes.digest"
    for label, batch in _batches(db, f"SELECT id, properties {differing}"):
        rows = [{"id": id, "p": msgspec.json.decode(properties) | {_GONE: None}} for id, properties in batch]
        session.run(f"UNWIND $rows AS row MERGE (n:{label} {{{OURS}: row.id}}) SET n += row.p", rows=rows).consume()
    for label, batch in _batches(db, f"SELECT id, nodes.digest, held.id NOT NULL {differing}"):
        old = [id for id, _, was_held in batch if was_held]
        session.execute_write(_link, label, [(id, digest, _links(db, id)) for id, digest, _ in batch], old)
        done.changed, done.added = done.changed + len(old), done.added + len(batch) - len(old)
        if progress:
            progress(done.added + done.changed, None, "Writing to Neo4j")


def _remove(db: sqlite3.Connection, session: Any, done: Mirrored) -> None:
    """A node that the user has linked to stays, marked as removed, or their relationship would go with it."""
    gone = "SELECT id FROM held WHERE label = ? AND id NOT IN (SELECT id FROM nodes)"
    for label, batch in _batches(db, gone):
        query = f"UNWIND $ids AS id MATCH (n:{label} {{{OURS}: id}}) SET n.{_GONE} = true, n.kgv_digest = null"
        session.run(query, ids=(ids := [id for (id,) in batch])).consume()
        session.execute_write(_unlink, label, ids)
    for label, batch in _batches(db, gone):
        match, ids = f"UNWIND $ids AS id MATCH (n:{label} {{{OURS}: id}})", [id for (id,) in batch]
        linked = {row[0] for row in session.run(f"{match}--() RETURN DISTINCT id", ids=ids)}
        session.run(f"{match} DELETE n", ids=[id for id in ids if id not in linked]).consume()
        done.kept, done.removed = done.kept + len(linked), done.removed + len(ids) - len(linked)


def mirror(reader: Reader, store: Documents, address: str, progress: Progress | None) -> Mirrored:
    if reader.unfinished:
        raise KgVerifyError(
            f"A write to {', '.join(reader.unfinished)} has not finished, so the mirror would lose records."
        )
    with (
        bolt.session(address) as session,
        tempfile.TemporaryDirectory(prefix="kg-verify-") as folder,
        closing(sqlite3.connect(Path(folder, "mirror.sqlite"))) as db,
    ):
        db.executescript(_SCHEMA)
        for label in LABELS:
            session.run(
                f"CREATE CONSTRAINT kgv_{label.lower()} IF NOT EXISTS FOR (n:{label}) REQUIRE n.{OURS} IS UNIQUE"
            ).consume()
            held = session.run(f"MATCH (n:{label}) WHERE n.{OURS} IS NOT NULL RETURN n.{OURS}, n.kgv_digest")
            db.executemany("INSERT INTO held VALUES (?, ?, ?)", ((row[0], label, row[1]) for row in held))
        _stage(db, property_graph.shapes(reader, store), progress)
        db.create_function("digest", 2, lambda id, properties: rdf.hex_digest(repr((properties, _links(db, id)))))
        db.execute("UPDATE nodes SET digest = digest(id, properties)")
        _send(db, session, done := Mirrored(), progress)
        _remove(db, session, done)
        done.unchanged = db.execute("SELECT count(*) FROM nodes").fetchone()[0] - done.added - done.changed
    return done
