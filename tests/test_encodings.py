"""Files in other encodings than UTF-8: read rightly where that can be told, and never a ground for a flag."""

import json
import random

import msgspec
import pytest

import kg_verify
from kg_verify import KgVerifyError
from tests.conftest import cli, codes, crossref, dblp, entry, paper, rows
from tests.test_attribution import needs_models

CZECH = ("Měření přílivu v řekách", "Jiří Dvořák, Šárka Černá")
WORKS = {
    "cp1250": CZECH,
    "cp1251": ("Измерение приливов в северных реках", "Иван Петров, Ольга Смирнова"),
    "cp1252": ("L’aménagement des marées", "Hélène Sénéchal, Jürgen Müller"),
    "cp1254": ("Kıyı sularında gelgit ölçümü", "Şule Doğan, İlker Yılmaz"),
    "shift_jis": ("沿岸における潮汐の測定について", "山田 太郎, 鈴木 花子"),
    "gb18030": ("沿海潮汐观测方法综述", "王 伟, 李 娜"),
    "euc_kr": ("연안 조석 관측 방법에 관한 연구", "김 철수, 이 영희"),
    "utf-16": CZECH,
    "utf-8-sig": CZECH,
}
TIDE = "Detecting Vulnerabilities in Tidal Sensor Firmware"
INVENTED = "Lichen Transformers for Canal Locks"


def cited(title, authors, **fields):
    return entry(title, authors.replace(", ", " and "), **fields)


def checked(space, data, **options):
    with space.open() as graph:
        return list(graph.check(space.write(data), **options))


@pytest.mark.parametrize("encoding", WORKS)
@pytest.mark.parametrize("others", [0, 3000])
def test_a_list_is_read_as_it_was_written(space, encoding, others):
    title, authors = WORKS[encoding]
    text = entry("Tides") * others + cited(title, authors)
    *_, last = kg_verify.extract(space.write(text.encode(encoding)))
    assert (last.title, last.authors) == (title, authors.split(", "))
    assert bool(last.guessed_encoding) == (not encoding.startswith("utf"))


def csl(title, authors):
    item = {"id": "a", "type": "book", "title": title, "author": [{"literal": name} for name in authors.split(", ")]}
    return json.dumps(item, ensure_ascii=False) + "\n"


LOADED = {
    "bibtex": cited,
    "json lines": csl,
    "xml": lambda title, authors: dblp(paper("a", title, authors)).replace("ISO-8859-1", "UTF-8"),
    "turtle": lambda title, authors: f'<http://example.org/a> <http://example.org/about> "{title}", "{authors}" .\n',
}


@pytest.mark.parametrize("encoding", ["cp1250", "shift_jis", "utf-16", "utf-8-sig"])
@pytest.mark.parametrize("form", LOADED)
def test_a_dump_is_read_as_it_was_written(space, form, encoding):
    title, authors = WORKS[encoding]
    assert space.load(LOADED[form](title, authors).encode(encoding)).malformed == 0
    assert any(title.encode() in line for line in space.triples())


def test_a_long_stream_is_recoded_whole(space):
    records = "".join(paper(n, f"{CZECH[0]} {n}", CZECH[1]) for n in range(9000))
    assert space.load(dblp(records).replace("ISO-8859-1", "UTF-16").encode("utf-16")).added == 9000
    assert space.check(cited(f"{CZECH[0]} 8999", CZECH[1])).verdict == "verified"


def test_a_named_encoding_holds_for_every_file_that_is_not_unicode(space):
    for encoding in ("mac_roman", "utf-8", "utf-16"):
        space.write(entry("Bär").encode(encoding), f"batch/{encoding}.bib")
    space.write(r"\documentclass{article}\begin{document}\cite{k}\bibliography{refs}\end{document}", "tex/main.tex")
    space.write(entry("Bär").encode("mac_roman"), "tex/refs.bib")
    read = rows(cli("extract", "--encoding", "MacRoman", space.folder / "batch", space.folder / "tex"))
    assert [(row["title"], row.get("guessed_encoding")) for row in read] == [("Bär", None)] * 4


@pytest.mark.parametrize("command", ["check --sample", "extract", "fix --sample", "load", "claim --sample --file"])
def test_an_unknown_or_unfitting_encoding_is_named(space, command):
    path = space.write(("\n" + entry("Bär")).encode("cp1252"), "a.bib")
    assert "There is no encoding 'rot13'" in cli(*command.split(), path, "--encoding", "rot13", status=2).stderr
    assert "a.bib:3: the text is not utf-8" in cli(*command.split(), path, "--encoding", "utf8", status=2).stderr


def test_a_wrong_guess_leaves_the_verdict_open_and_says_what_settles_it(space):
    space.load(crossref("10.99999/a", TIDE, "Mara Quill, Łukasz Wałęsa"), authority=0.95)
    data = cited(TIDE, "Mara Quill, Łukasz Wałęsa", booktitle="").encode("cp852")
    [guessed], [named] = checked(space, data), checked(space, data, encoding="cp852")
    assert (guessed.verdict, named.verdict) == ("unverifiable", "verified")
    assert "--encoding" in guessed.findings[0].message


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"year": 2015}, "year-differs"),
        ({"author": "Jiří Dvořák and Šárka Černá and Ada Marsh"}, "authors-differ"),
        ({"author": "Šárka Černá and Jiří Dvořák"}, "authors-reordered"),
        ({"title": "Detecting Vulnerabilities in Lunar Sensor Firmware"}, "title-differs"),
        ({"title": INVENTED}, "not-listed"),
    ],
)
def test_a_guess_excuses_no_other_error(space, fields, code):
    space.load(dblp(paper("a", TIDE, CZECH[1])).encode("ascii", "xmlcharrefreplace"), complete=True)
    [result] = checked(
        space, entry(**{"title": TIDE, "author": "Jiří Dvořák and Šárka Černá"} | fields).encode("cp1250")
    )
    assert result.reference.guessed_encoding and result.flagged and code in codes(result)


def test_no_misreading_flags_a_right_reference(space):
    works = [(f"{TIDE} {number}", authors) for number, (_, authors) in enumerate(WORKS.values())] + list(WORKS.values())
    records = (paper(number, *work, pages="12-19") for number, work in enumerate(works))
    space.load(dblp(*records).encode("ascii", "xmlcharrefreplace"), complete=True)
    rng, legacy = random.Random(0), [name for name in WORKS if not name.startswith("utf")]
    misread = []
    for (title, authors), encoding in zip(works, [*WORKS] * 2, strict=True):
        for guess in rng.sample([*legacy, "cp1257", "koi8_u", "big5"], 6):
            text = cited(title, authors, pages="12--19").replace("}", "   }")
            [reference] = kg_verify.extract(
                space.write(text.encode(encoding if encoding in legacy else "utf-8").decode(guess, "replace"))
            )
            misread.append(msgspec.structs.replace(reference, guessed_encoding=guess))
    with space.open() as graph:
        assert [result for result in graph.check_references(misread) if result.flagged] == []
        # The same readings, if they were sure, would mostly be flagged.
        sure = (msgspec.structs.replace(one, guessed_encoding=msgspec.UNSET) for one in misread)
        assert sum(result.flagged for result in graph.check_references(sure)) > len(misread) / 2


@pytest.mark.parametrize(
    "name", ["Daniel Sánchez", "Paul Röttger", "Sebastian Padó", "Anders Søgaard", "José Hernández-Lobato"]
)
@pytest.mark.parametrize("encoding", ["cp850", "mac_roman", "cp1257"])
def test_a_letter_that_is_misread_as_a_sign_or_a_space_flags_nothing(space, name, encoding):
    space.load(dblp(paper("a", TIDE, f"Mara Quill, {name}")).encode("ascii", "xmlcharrefreplace"), complete=True)
    given, family = name.split()
    for text in (cited(TIDE, f"Mara Quill, {name}"), f'M. Quill and {given[0]}. {family}, "{TIDE}," in ICSE, 2021.'):
        assert [result.flagged for result in checked(space, text.encode(encoding, "xmlcharrefreplace"))] == [False]


def test_a_misread_sign_that_moves_the_end_of_a_field_flags_nothing(space):
    space.load(dblp(paper("a", TIDE, "Mara Quill, José Miguel Hernández-Lobato, Tobias Renn")).encode("latin1"))
    quoted = f"M. Quill, et al., “{TIDE},” in ICSE, pp. 12–19, 2021.".encode("mac_roman")
    inverted = f"Quill, Mara, Hernández-Lobato, José Miguel, and Renn, Tobias. {TIDE}. In ICSE, 2021.".encode("cp850")
    assert [checked(space, data)[0].flagged for data in (quoted, inverted)] == [False, False]


def test_a_misread_source_accuses_nobody_until_its_encoding_is_named(space):
    people = "Mara Quill, Łukasz Wałęsa"
    source = space.write(cited(TIDE, people).encode("cp852"), "lab.bib")
    space.load(source, authority=0.95)
    assert space.check(cited(TIDE, people)).verdict == "unverifiable"
    assert "guessed to be" in cli("status", "--graph", space.graph).stdout
    mine = space.write(cited(TIDE, "Ada Marsh, " + people), "mine.bib")
    with space.open() as graph:
        assert graph.fix(mine).fixed == []
    space.load(source, authority=0.95, encoding="cp852")
    assert space.check(cited(TIDE, people)).verdict == "verified"
    assert space.check(cited(TIDE, "Mara Quill, Paweł Wałęsa")).verdict == "mismatch"


def test_fix_changes_no_byte_outside_ascii_after_a_guess(space):
    space.load(dblp(paper("a", TIDE, CZECH[1])).encode("ascii", "xmlcharrefreplace"))
    text = cited(TIDE, f"{CZECH[1]}, Ada Marsh", year=2015)
    path = space.write(text.encode("cp1250"), "refs.bib")
    with space.open() as graph:
        assert len(graph.fix(path, write=True).left) == 1
        assert path.read_bytes() == text.encode("cp1250")
        assert graph.fix(path, write=True, encoding="cp1250").left == []
    assert "Marsh" not in path.read_text("cp1250") and checked(space, path.read_bytes())[0].verdict == "verified"


def test_fix_refuses_a_file_that_would_not_come_back_the_same(sample, space):
    wrong = entry("Random forests", "Leo Breiman", kind="article", journal="Machine Learning", year=2003)
    # Windows has two codes for this sign, and writes the other.
    path = space.write(data := "% 沿岸における潮汐の測定".encode("cp932") + b"\x87\x90\n" + wrong.encode())
    with pytest.raises(KgVerifyError, match="cannot be written back"):
        sample.fix(path, write=True)
    assert path.read_bytes() == data


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
def test_fix_keeps_the_byte_order_and_its_mark(sample, space, encoding):
    text = "\ufeff" + entry("Random forests", "Leo Breiman", kind="article", journal="Machine Learning", year=2003)
    sample.fix(path := space.write(text.encode(encoding)), write=True)
    assert path.read_bytes() == text.replace("2003", "2001").encode(encoding)


@pytest.mark.parametrize(("table", "claims"), [("cp852", "utf-8"), ("utf-8", "cp852")])
def test_a_misread_name_refutes_no_claim(space, table, claims):
    facts = space.write("name,birthplace,founded\nAda Marsh,Łódź,\nAcme Corp,,1990\n".encode(table), "facts.csv")
    text = space.write("Ada Marsh was born in Łódź. Acme Corp was founded in 1971.".encode(claims))

    def verdicts(encoding):
        space.load(facts, encoding=encoding)
        with space.open() as graph:
            return [claim.verdict for claim in graph.claim_file(text, encoding=encoding)]

    assert (verdicts(None), verdicts("cp852")) == (["unknown", "refuted"], ["supported", "refuted"])


@needs_models
def test_a_misread_name_flags_no_sentence(space):
    source = space.write("The tide gauge was built by Paweł Wałęsa in Łódź.", "1.txt")
    answer = space.write("The tide gauge was built by Paweł Wałęsa in Łódź [1].".encode("cp852"))
    [guessed], [named] = (next(kg_verify.attribute_file(answer, source, encoding=e)).sentences for e in (None, "cp852"))
    assert not guessed.flagged and named.verdict == "supported"
