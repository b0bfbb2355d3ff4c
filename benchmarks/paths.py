"""Times each feature through each interface, on small and large generated inputs, and on awkward ones.

Another --seed gives inputs that nothing was tuned on. Servers are warm, and each command starts anew.
"""

import argparse
import asyncio
import gzip
import io
import json
import random
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import mcp
import requests

import kg_verify
from benchmarks import datasets, generator, styles
from benchmarks.processes import KG_VERIFY, served
from kg_verify.verify.attribution import neural
from tests import documents

TOOLS = {
    "check": "check_references",
    "claim": "verify_claim",
    "why": "get_provenance",
    "find": "find_work",
    "context": "get_context",
}
LIBRARY = {
    "check": lambda graph, references: list(graph.check_references(references)),
    "claim": lambda graph, text: list(graph.claim(text)),
    "attribute": lambda _, text, sources: kg_verify.attribute(text, {one["id"]: one["text"] for one in sources}),
    **{
        name: lambda graph, _name=name, **given: getattr(graph, _name)(*given.values())
        for name in ("why", "find", "context")
    },
}


def _seconds(run):
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def _command(*arguments):
    subprocess.run(
        [*KG_VERIFY, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False
    )


class Paths:
    def __init__(self, stack):
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.where = ("--graph", datasets.graph())
        self.url, self._runner = stack.enter_context(served(*self.where))[0], stack.enter_context(asyncio.Runner())
        self._calls, self._agent = asyncio.Queue(), self._runner.get_loop().create_task(self._serve_agent())
        self.graph = stack.enter_context(kg_verify.open_graph(datasets.graph()))
        self.operation("warming up", "check", references=["Random forests"])

    async def _serve_agent(self):
        async with mcp.Client(
            mcp.StdioServerParameters(command=KG_VERIFY[0], args=[*KG_VERIFY[1:], "mcp", *map(str, self.where)])
        ) as client:
            while True:
                call, done = await self._calls.get()
                done.set_result(await client.call_tool(*call))

    async def _tool(self, *call):
        self._calls.put_nowait((call, done := asyncio.get_running_loop().create_future()))
        assert not (await done).is_error

    def saved(self, name, content):
        (file := self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def row(self, name, library, **others):
        base = _seconds(library)
        print(
            f"{name:34} {base * 1000:9.1f} ms"
            + "".join(f"  {way} {_seconds(run) / base:6.1f}×" for way, run in others.items()),
            flush=True,
        )

    def operation(self, label, name, command=None, **given):
        ways = {"command": lambda: _command(*command, *self.where)} if command else {}
        ways["HTTP"] = lambda: requests.post(f"{self.url}/api/{name}", json=given).raise_for_status()
        ways |= {"MCP": lambda: self._runner.run(self._tool(TOOLS[name], given))} if name in TOOLS else {}
        self.row(label, lambda: LIBRARY[name](self.graph, **given), **ways)

    def references(self, label, texts):
        file = self.saved("rows.jsonl", "".join(json.dumps({"text": text}) + "\n" for text in texts))
        self.operation(label, "check", ["check", "--format", "jsonl", file], references=texts)

    def paper(self, label, file):
        def upload():
            requests.post(f"{self.url}/api/papers", files={"files": (file.name, file.read_bytes())}).raise_for_status()

        self.row(
            label,
            lambda: list(self.graph.check(file)),
            command=lambda: _command("check", file, *self.where),
            HTTP=upload,
        )


def _ris(work):
    people = "".join(f"AU  - {family}, {given}\n" for given, family in work.authors)
    return f"TY  - JOUR\n{people}TI  - {work.title}\nPY  - {work.year}\nER  - \n\n"


def _checking(paths, works, rng):
    for size in (20, 10_000):
        some = rng.sample(works, size)
        texts = [
            generator.spoiled(work, rng)[0] if rng.random() < 0.1 else generator.restyled(work, rng) for work in some
        ]
        paths.references(f"check {size:,} references", texts)
        bib = paths.saved("list.bib", "".join(styles.bibtex(work, f"k{number}") for number, work in enumerate(some)))
        lines = [styles.write(work, "apa", 6)[0] for work in some[:2000]]
        files = [bib, paths.saved("list.ris", "".join(map(_ris, some))), paths.saved("list.txt", "\n".join(lines))]
        for file in [
            *files,
            paths.saved("list.docx", documents.word("References", *lines)),
            paths.saved("list.pdf", documents.pdf(lines[:900])),
        ]:
            paths.paper(f"check {file.suffix} of {len(list(kg_verify.extract(file))):,}", file)
        fix = {"command": lambda bib=bib: _command("fix", bib, *paths.where)}
        paths.row(f"fix {size:,} entries", lambda bib=bib: paths.graph.fix(bib), **fix)
        reports = {
            kind: lambda kind=kind, bib=bib: _command("check", "--format", kind, bib, *paths.where)
            for kind in ("jsonl", "text", "html", "csv", "sarif")
        }
        paths.row(f"reports on {size:,}, against jsonl", reports.pop("jsonl"), **reports)


def _asking(paths, works, rng):
    for size in (1, 500):
        text = "\n\n".join(
            f'{" ".join(work.authors[0])} wrote "{work.title}" in {work.year}.' for work in rng.sample(works, size)
        )
        paths.operation(
            f"claim, {size} sentences", "claim", ["claim", "--file", paths.saved("claims.txt", text)], text=text
        )
    title = rng.choice(works).title
    paths.operation("why", "why", ["why", title], query=title)
    paths.operation("find", "find", query=rng.choice(works).title)
    paths.operation(
        "context", "context", ["context", question := f'Who wrote "{rng.choice(works).title}"?'], question=question
    )
    for size in (1, 1, 10) if neural.at_hand() else ():
        said = [
            f"{work.authors[0][1]} studied {work.title.lower().rstrip('.?')}." for work in rng.sample(works, 10 * size)
        ]
        text, source = " ".join(said[:size]), " ".join(said)
        command = ["attribute", paths.saved("answer.txt", text), "--sources", paths.saved("source.txt", source)]
        paths.operation(
            f"attribute, {size} sentences", "attribute", command, text=text, sources=[{"id": "s", "text": source}]
        )


def _awkward(paths, works, _):
    crowd = [work.authors[0] for work in works[:3000]]
    paths.references("3,000 authors, cited", [styles.bibtex(works[0]._replace(authors=crowd))])
    paths.references(
        "3,000 authors, as text",
        [f"{', '.join(f'{family} {given[:1]}' for given, family in crowd[:1500])}. {works[1].title}. 2020."],
    )
    paths.references(
        "“Introduction”",
        [f"{family}, {given[:1]}. ({2000 + n % 25}). Introduction." for n, (given, family) in enumerate(crowd[:100])],
    )
    paths.references(
        "a very common name",
        [f"Y. Wang, Y. Li and Y. Zhang. Deep learning for {work.title.split()[-1]}. 2024." for work in works[:100]],
    )
    paths.operation(
        "a claim on it", "claim", ["claim", text := "Wang et al. (2024) published at NeurIPS with Li."], text=text
    )
    book = documents.Typesetter()
    for _ in range(8300):
        book.paragraph(documents.PROSE)
    paths.paper(
        "a 1,000-page PDF",
        paths.saved("book.pdf", book.heading("References").entries(documents.references(30), "[{}] ").done()),
    )


def _loading(paths, works, _):
    native = datasets.DATA / "records" / "native"
    files = [
        *(
            max((f for f in folder.iterdir() if f.is_file()), key=lambda f: f.stat().st_size)
            for folder in sorted(native.iterdir())
        ),
        *sorted(datasets.CORPUS.glob("a*.gz"))[1:4],
    ]
    files.append(
        paths.saved(
            "own.bib.gz", gzip.compress("".join(styles.bibtex(work, f"k{n}") for n, work in enumerate(works)).encode())
        )
    )
    files.append(
        paths.saved(
            "table.csv",
            "name,founded,headquarters\n"
            + "".join(f"Firm {n},{1900 + n % 120},Town {n % 500}\n" for n in range(20_000)),
        )
    )
    for number, file in enumerate(files):
        graph, counts = paths.folder / f"graph{number}", []
        seconds = _seconds(lambda f=file, g=graph, counts=counts: counts.append(kg_verify.load(f, graph=g)))
        command, size = (
            _seconds(lambda f=file, g=graph: _command("load", f, "--graph", f"{g}c")),
            counts[0].added or counts[0].facts,
        )
        with kg_verify.open_graph(graph) as opened:
            exports = ", ".join(
                f"{kind} {_seconds(lambda kind=kind: opened.export(io.BytesIO(), kind)) / seconds:.2f}×"
                for kind in ("nquads", "turtle", "csl-json")
            )
        print(
            f"load {file.parent.name[:8]}/{file.name[:20]:20} {seconds * 1000:9.1f} ms  command {command / seconds:6.1f}×  {seconds / size * 1e6:.0f} µs each of {size:,}; export {exports}",
            flush=True,
        )


def main():
    every = {run.__name__[1:]: run for run in (_checking, _asking, _awkward, _loading)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(every))
    parser.add_argument("--seed", type=int, default=int(time.time()))
    arguments = parser.parse_args()
    works = generator.works(datasets.exported().read_bytes(), 10_000, arguments.seed)
    with ExitStack() as stack:
        paths = Paths(stack)
        for part in arguments.parts:
            every[part](paths, works, random.Random(arguments.seed))


if __name__ == "__main__":
    main()
