"""The triples that are read from prose, seen as a user sees them: through SPARQL on the loaded graph."""

import csv
import io
import random
import textwrap
from collections import defaultdict

import pytest

import kg_verify
from kg_verify.store.facts import local_name
from tests.test_facts import needs_model

pytestmark = needs_model
STATEMENTS = """
SELECT ?name ?s ?p ?o ?modality ?confidence ?sentence ?start ?end {
  GRAPH ?document { ?it rdf:subject ?s ; rdf:predicate ?p ; rdf:object ?o ; kgv:modality ?modality ;
    kgv:confidence ?confidence ; kgv:sentence ?sentence ; kgv:start ?start ; kgv:end ?end }
  ?document rdfs:label ?name }"""
# Each text with all of its triples. One that is not plainly stated ends in its modality.
TEXTS = {
    # Names.
    "Ines Varga\n\nInes Maria Varga (2 May 1871 – 9 June 1950) was a Danish chemist. Varga lived in Ulm.": """
        Ines Varga | altLabel | Ines Maria Varga
        Ines Varga | born-in | 1871-05-02
        Ines Varga | died-in | 1950-06-09
        Ines Varga | nationality | Denmark
        Ines Varga | is-a | chemist
        Ines Varga | lived-in | Ulm""",
    "Ines Varga married Paul Varga. Paul Varga was born in Oslo.": """
        Ines Varga | married | Paul Varga
        Paul Varga | born-in | Oslo""",
    "Quorix Systems Inc. is a company. Quorix bought Tarnet. Quorix Paint was released in 1999.": """
        Quorix Systems Inc. | is-a | company
        Quorix Systems Inc. | altLabel | Quorix
        Quorix Systems Inc. | bought | Tarnet
        Quorix Paint | released-in | 1999""",
    "Quorix is based in Marlby, Texas.[3] Tarnet makes Zapril.Fennex makes Fizzol.": """
        Quorix | based-in | Marlby
        Marlby | is-in | Texas
        Tarnet | makes | Zapril
        Fennex | makes | Fizzol""",
    "Ine\u0301s Varga founded \x1b[32mQuorix\x1b[0m.": "Inés Varga | founded | Quorix",
    "== History ==\nQuorix launched Zapril on May 22.": "Quorix | launched | Zapril",
    "Mary Lincoln was a poet. She lived in Lincoln. Lincoln married Colonel Paul Wren.": """
        Mary Lincoln | is-a | poet
        Mary Lincoln | lived-in | Lincoln
        Mary Lincoln | married | Paul Wren
        Paul Wren | is-a | colonel""",
    "Quorix was founded by Anna Roe & Paul Wren.": "Quorix | founded-by | Anna Roe\nQuorix | founded-by | Paul Wren",
    "Anna Roe wrote 2090: The Salt War.": "Anna Roe | wrote | 2090: The Salt War",
    "1990: The Salt Bridge was opened by Anna Roe.": "Salt Bridge | opened-by | Anna Roe",
    "Paul Wren is Argentinian.": "Paul Wren | nationality | Argentina",
    # Pronouns and descriptions.
    "Anna Roe is a painter. She married Paul Wren. He was born in Oslo. She died in Bergen.": """
        Anna Roe | is-a | painter
        Anna Roe | married | Paul Wren
        Paul Wren | born-in | Oslo
        Anna Roe | died-in | Bergen""",
    "Anna Roe is a painter. Her mother ran a school. She died in 1878.": "Anna Roe | is-a | painter",
    "Anna Roe is a painter. She sat with Lisa Wren in class. She was born in 1978.": """
        Anna Roe | is-a | painter""",
    "Anna Roe founded Quorix. It is based in Ulm.": "Anna Roe | founded | Quorix\nQuorix | based-in | Ulm",
    "Quorix Ltd bought Tarnet Ltd. It was founded in 1990.": "Quorix Ltd | bought | Tarnet Ltd.",
    "Quorix is a company. Prices fell. The company has 900 employees.": """
        Quorix | is-a | company
        Quorix | employees | 900""",
    # Modality goes by the clause.
    "Quorix, which may own Tarnet, was founded in 1990.": "Quorix | own | Tarnet | hedged\nQuorix | founded-in | 1990",
    "Anna Roe, the CEO of Quorix, said that Tarnet bought Fennex.": """
        Quorix | ceo | Anna Roe
        Tarnet | bought | Fennex | reported""",
    "Quorix did not buy Tarnet, but bought Fennex.": "Quorix | buy | Tarnet | negated\nQuorix | bought | Fennex",
    "Quorix did not buy Tarnet in 2010.": "Quorix | buy | Tarnet | hedged\nTarnet | buy-in | 2010 | hedged",
    "Anna Roe was born in Oslo or Bergen.": "Anna Roe | born-in | Oslo | hedged\nAnna Roe | born-in | Bergen | hedged",
    # What would give a single-valued relation a wrong value, or would say nothing.
    "Quorix has 500 employees in Poland.": "",
    "Anna Roe was born in poverty.": "",
    "Quorix was founded after a merger in 1990.": "",
    "Fennex ranked Quorix as a good employer.": "",
    "Peru is home to Quorix.": "Quorix | is-in | Peru",
    "Marlby is the fourth largest city in Peru.": "",
    "Fennex ranks Quorix tenth.": "",
    "According to the Tarnet Bank, Peru's exports grew.": "",
    "Quorix made progress.": "",
    "Fennex tested rat DNA in Ulm.": "Fennex | tested | DNA",
    "Quorix bought 23% of Tarnet.": "",
    "Anna Roe appeared in 1990 on a stamp.": "",
}  # fmt: skip


def statements(folder, texts):
    """Each text's rows."""
    (folder / "texts").mkdir()
    for number, text in enumerate(texts):
        (folder / "texts" / f"{number}.txt").write_text(text, encoding="utf-8")
    kg_verify.load(folder / "texts", graph=folder / "graph", options=kg_verify.LoadOptions(text=True))
    found, output = defaultdict(list), io.BytesIO()
    with kg_verify.open_graph(folder / "graph") as graph:
        graph.sparql(STATEMENTS, output, format="csv")
    for name, *row in list(csv.reader(io.StringIO(output.getvalue().decode())))[1:]:
        found[texts[int(name.rpartition("/")[2].removesuffix(".txt"))]].append(row)
    return found


def shown(row):
    ends = [local_name(end) if ":" in end else end for end in row[:3]]
    return " | ".join([*ends, row[3]]).removesuffix(" | stated")


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    return statements(tmp_path_factory.mktemp("prose"), list(TEXTS))


@pytest.mark.parametrize("text", TEXTS)
def test_a_text_gives_these_triples_and_no_others(read, text):
    assert {shown(row) for row in read[text]} == {line.strip() for line in TEXTS[text].strip().splitlines()}


def test_a_pronoun_lowers_the_confidence(read):
    confidence = {shown(row): float(row[4]) for row in read["Anna Roe founded Quorix. It is based in Ulm."]}
    assert confidence["Quorix | based-in | Ulm"] < confidence["Anna Roe | founded | Quorix"]


def test_wrapping_changes_no_triple(tmp_path):
    text = " ".join(one for one in TEXTS if "\n" not in one)
    texts = [text, textwrap.fill(text, 60), textwrap.fill(text, 79)]
    found = statements(tmp_path, texts)
    assert len(found[text]) > 20
    assert len({frozenset(map(shown, found[one])) for one in texts}) == 1


def test_shuffled_words_load_and_each_triple_points_at_its_sentence(tmp_path):
    rng = random.Random(0)
    words = [*" ".join(TEXTS).split(), *"()[]\"';,?*", "co-", "which", "whose", "where", "²", "达拉斯", "\n"]
    texts = [" ".join(rng.choices(words, k=rng.randint(1, 40))) for _ in range(80)]
    found = statements(tmp_path, [*texts, "()", "Mr."])
    assert len(found) > 20
    for text, rows in found.items():
        for *_, sentence, start, end in rows:
            assert text[int(start) : int(end)].replace("\n", " ") == sentence
