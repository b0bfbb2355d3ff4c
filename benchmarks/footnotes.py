"""How many of the articles that law reviews' PDFs cite in footnotes get a row of their own.

The articles are counted apart from the reader, by a pattern over the PDF's plain text: "12 COASTAL L. REV. 345 (2019)".
"""

import argparse
import re
from collections import Counter
from contextlib import closing
from pathlib import Path

import pypdfium2

import kg_verify

_ARTICLE = re.compile(
    r"""
    ,[ ] (?P<volume>\d{1,3}) [ ] (?P<journal>(?:[A-Z&][A-Z.’'&]*[ ]){1,6}) (?P<page>\d{1,4})
    (?:,[ ][\d–\-, &n.]+)? [ ] \( (?P<year>\d{4}) \)
    """,
    re.VERBOSE,
)


def articles(path):
    with closing(pypdfium2.PdfDocument(path)) as document:
        text = " ".join(" ".join(page.get_textpage().get_text_range() for page in document).split())
    # Courts' reporters have the same form.
    cited = (one for one in _ARTICLE.finditer(text) if re.search(r"REV|J\.|Q\.", one["journal"]))
    return {one.group("volume", "page", "year") for one in cited if "U.S" not in one["journal"]}


def tally(folder):
    files, counts = sorted(folder.glob("*.pdf")), Counter()
    for path, paper in zip(files, kg_verify.extract_papers(*files), strict=True):
        rows = {(row.volume, page, str(row.year)) for row in paper.references for page in re.findall(r"\d+", row.raw)}
        cited = articles(path)
        mostly_lost = len(cited) >= 5 and len(cited - rows) > len(cited) / 2
        counts.update(papers=1, cited=len(cited), found=len(cited & rows))
        counts.update(silent=mostly_lost and not (paper.shortfall or paper.error))
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    counts = tally(parser.parse_args().folder)
    print(
        f"{counts['papers']} PDFs cite {counts['cited']:,} articles: {counts['found'] / counts['cited']:.1%} have a row"
    )
    print(f"{counts['silent']} lost most of theirs in silence")


if __name__ == "__main__":
    main()
