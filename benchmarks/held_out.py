"""Phrasings that were written after the reader of bibliographic claims. Their results have been seen, so they count as tuned."""

PHRASINGS = [
    'The paper "{title}" was authored by {PERSON}.',
    'In {YEAR}, {person} published "{title}".',
    "{PERSON} co-wrote the paper titled “{title}”.",
    '"{title}" is a {YEAR} paper by {person}.',
    '{person} and {other} presented their work "{title}" at {VENUE}.',
    'One of the authors of "{title}" is {PERSON}.',
    'The lead author of "{title}" is {FIRST}.',
    '{FAMILY} et al.\'s "{title}" came out in {year}.',
    '"{title}", published in {YEAR}, lists {person} among its authors.',
    'The venue of "{title}" was {VENUE}.',
    "{VENUE} accepted *{title}* in {year}.",
    '{person}\'s paper "{title}" dates from {YEAR}.',
    '"{title}" did not appear in {NOT_YEAR}.',
    'It was {PERSON} who, together with {other}, wrote "{title}".',
    "{PERSON} and {other} are co-authors.",
    '{FAMILY} and colleagues proposed "{title}" at {venue} ({year}).',
]
