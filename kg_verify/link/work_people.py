"""Whether a name that stands where an author might is a person's. The records' titles and authors tell."""

import re
from weakref import WeakKeyDictionary

from kg_verify.link import work_search
from kg_verify.normalise import names
from kg_verify.normalise.text import fold
from kg_verify.store.reader import Reader

# "Ada", "LeCun", "O'Neil", "Sohl-Dickstein", "Ming-wei", "J.", "J.-Y."
_NAME_WORD = re.compile(r"(?:(?:Ma?c|Le|La|D[aeiu]|Van|[OD]['’])?[^\W\d_a-z](?:[^\W\dA-Z_]+|\.)?(?:-[a-z]+)?-?){1,3}")
_INITIAL = re.compile(r"\b[^\W\d_a-z]\.")
_LONGEST_NAME = 5
# So many records show whether a word is mostly a family name or mostly a word of titles.
_SAMPLE = 6
_USES: WeakKeyDictionary[Reader, dict[str, tuple[int, int]]] = WeakKeyDictionary()


def has_person_shape(name: str) -> bool:
    words = [word for word in name.replace(",", " ").split() if word not in names.PARTICLES]
    shaped = all(_NAME_WORD.fullmatch(word) and not re.search("[A-Z]{2}", word) for word in words)
    return 0 < len(words) <= _LONGEST_NAME and shaped and not names.parse(name).group


def _uses(reader: Reader, word: str) -> tuple[int, int]:
    """In how many of some records the word is a family name, and in how many it is not."""
    known = _USES.setdefault(reader, {})
    if word in known:
        return known[word]
    hits = reader.with_words([word], _SAMPLE)
    as_family = sum(word in hit.families for hit in hits)
    if len(hits) == _SAMPLE:  # Only a frequent word is slow to search for, and more records would not change it.
        known[word] = as_family, len(hits) - as_family
    return as_family, len(hits) - as_family


def is_family_name(reader: Reader, name: str) -> bool:
    as_family, in_titles = _uses(reader, names.family_name(name))
    return as_family > in_titles


def is_ordinary(reader: Reader, name: str) -> bool:
    """Whether it has a word that titles use and people do not, as "Google Brain" has."""
    return any(in_titles > 2 * as_family + 1 for as_family, in_titles in (_uses(reader, w) for w in fold(name).split()))


def is_person(reader: Reader, name: str) -> bool:
    given = name.rpartition(" ")[0]
    if not has_person_shape(name.title() if given and name.isupper() else name):
        return False
    if _INITIAL.search(name):
        return True
    has_family_name = is_family_name(reader, name)
    if not given or (has_family_name and not is_ordinary(reader, given)):
        return has_family_name
    # "Max Quill" and "Ada Black" have an ordinary word, so the records must know the whole name.
    return (has_family_name or not is_ordinary(reader, given)) and bool(work_search.people_called(reader, name))
