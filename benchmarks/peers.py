"""The benchmark graph's records in the forms that the peers read, and a way to call the peers."""

import argparse
import gzip
import json
import re
import sqlite3
import subprocess
from contextlib import closing
from functools import partial
from html import unescape
from pathlib import Path
from xml.sax.saxutils import escape

from benchmarks import datasets

HELP = "the Python of an environment with hallucinator 0.2.2 and citecheck-refs 0.4.1"
HEAD = b'<?xml version="1.0" encoding="ISO-8859-1"?>\n<!DOCTYPE dblp SYSTEM "dblp.dtd">\n<dblp>\n'
_START = re.compile(rb"<(?=article |inproceedings |/dblp>)")


def python(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("peers", help=HELP)
    return parser.parse_args().peers


def run(interpreter, *arguments):
    command = [interpreter, Path(__file__).with_name("peer.py"), *arguments]
    return json.loads(subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()[-1])


def _records():
    with datasets.exported().open(encoding="utf-8") as lines:
        for number, item in enumerate(json.loads(line.rstrip(",\n")) for line in lines if line.startswith("{")):
            people = [name.get("literal") or f"{name['given']} {name['family']}" for name in item.get("author", ())]
            yield f"corpus/{number}", people, item


def _write_xml(path):
    with gzip.open(path, "wt", encoding="ascii", errors="xmlcharrefreplace", compresslevel=6) as out:
        out.write(HEAD.decode())
        for key, people, item in _records():
            tag, venue = (
                ("inproceedings", "booktitle") if item["type"] == "paper-conference" else ("article", "journal")
            )
            arxiv = item.get("number", "").removeprefix("arXiv:") if item["type"] == "article" else ""
            fields = [("author", name) for name in people] + [
                ("title", item.get("title")),
                ("pages", item.get("page")),
                ("year", "issued" in item and str(item["issued"]["date-parts"][0][0])),
                ("volume", f"abs/{arxiv}" if arxiv else item.get("volume")),
                (venue, "CoRR" if arxiv else item.get("container-title")),
                ("ee", f"https://doi.org/{item['DOI']}" if "DOI" in item else item.get("URL")),
            ]
            body = "".join(
                f"<{name}>{escape(''.join(filter(str.isprintable, text)))}</{name}>\n" for name, text in fields if text
            )
            out.write(f'<{tag} mdate="2026-09-01" key="{key}">\n{body}</{tag}>\n')
        out.write("</dblp>\n")


def elements(dump):
    """The records of a dump that was written here."""
    with gzip.open(dump) as stream:
        stream.read(len(HEAD) + 1)
        held = b""
        while data := stream.read(1 << 22):
            *whole, held = _START.split(held + data)
            yield from (b"<" + element for element in whole)


def _write_sqlite(dump, path):
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript("""
            CREATE TABLE authors (id INTEGER PRIMARY KEY, name TEXT);
            CREATE TABLE publications (id INTEGER PRIMARY KEY, key TEXT, title TEXT);
            CREATE TABLE publication_authors (pub_id INTEGER, author_id INTEGER, PRIMARY KEY (pub_id, author_id));
            CREATE VIRTUAL TABLE publications_fts USING fts5(title, content=publications, content_rowid=id);
            CREATE TABLE metadata (key TEXT PRIMARY KEY, value TEXT);
            INSERT INTO metadata VALUES ('schema_version', '3');
        """)
        ids = {}
        for number, element in enumerate(elements(dump)):
            key, title, people = (
                [unescape(found.decode()) for found in re.findall(pattern, element)]
                for pattern in (rb'key="(.*)"', rb"<title>(.*)</title>", rb"<author>(.*)</author>")
            )
            db.execute("INSERT INTO publications VALUES (?, ?, ?)", (number, key[0], "".join(title)))
            links = [(number, ids.setdefault(name, len(ids))) for name in people]
            db.executemany("INSERT OR IGNORE INTO publication_authors VALUES (?, ?)", links)
        db.executemany("INSERT INTO authors (name, id) VALUES (?, ?)", ids.items())
        db.execute("INSERT INTO publications_fts (publications_fts) VALUES ('rebuild')")


def corpus_xml():
    return datasets.made_once("corpus.xml.gz", _write_xml)


def hallucinator_database(dump=None):
    dump = dump or corpus_xml()
    return datasets.made_once(f"hallucinator-{dump.name}.sqlite", partial(_write_sqlite, dump))
