"""The short names that astronomy and physics give their journals: "\\apj" in AASTeX and REVTeX, and "ApJ" in print."""

import re

# Letters that TeX already uses, such as \aa, are left to TeX.
_NAMES = {
    "aap": "Astronomy and Astrophysics",
    "aapr": "Astronomy and Astrophysics Review",
    "aaps": "Astronomy and Astrophysics Supplement Series",
    "actaa": "Acta Astronomica",
    "aj": "Astronomical Journal",
    "ao": "Applied Optics",
    "apj": "Astrophysical Journal",
    "apjl": "Astrophysical Journal Letters",
    "apjlett": "Astrophysical Journal Letters",
    "apjs": "Astrophysical Journal Supplement Series",
    "apjsupp": "Astrophysical Journal Supplement Series",
    "apl": "Applied Physics Letters",
    "aplett": "Astrophysical Letters",
    "applopt": "Applied Optics",
    "apss": "Astrophysics and Space Science",
    "araa": "Annual Review of Astronomy and Astrophysics",
    "astap": "Astronomy and Astrophysics",
    "azh": "Astronomicheskii Zhurnal",
    "baas": "Bulletin of the American Astronomical Society",
    "bain": "Bulletin of the Astronomical Institutes of the Netherlands",
    "caa": "Chinese Astronomy and Astrophysics",
    "cjaa": "Chinese Journal of Astronomy and Astrophysics",
    "fcp": "Fundamentals of Cosmic Physics",
    "gca": "Geochimica et Cosmochimica Acta",
    "grl": "Geophysical Research Letters",
    "iaucirc": "IAU Circular",
    "icarus": "Icarus",
    "jaavso": "Journal of the American Association of Variable Star Observers",
    "jcap": "Journal of Cosmology and Astroparticle Physics",
    "jcp": "Journal of Chemical Physics",
    "jgr": "Journal of Geophysical Research",
    "josa": "Journal of the Optical Society of America",
    "josaa": "Journal of the Optical Society of America A",
    "josab": "Journal of the Optical Society of America B",
    "jqsrt": "Journal of Quantitative Spectroscopy and Radiative Transfer",
    "jrasc": "Journal of the Royal Astronomical Society of Canada",
    "maps": "Meteoritics and Planetary Science",
    "memras": "Memoirs of the Royal Astronomical Society",
    "memsai": "Memorie della Società Astronomica Italiana",
    "mnras": "Monthly Notices of the Royal Astronomical Society",
    "na": "New Astronomy",
    "nar": "New Astronomy Reviews",
    "nat": "Nature",
    "nphysa": "Nuclear Physics A",
    "ol": "Optics Letters",
    "pasa": "Publications of the Astronomical Society of Australia",
    "pasj": "Publications of the Astronomical Society of Japan",
    "pasp": "Publications of the Astronomical Society of the Pacific",
    "physrep": "Physics Reports",
    "physscr": "Physica Scripta",
    "planss": "Planetary and Space Science",
    "pra": "Physical Review A",
    "prb": "Physical Review B",
    "prc": "Physical Review C",
    "prd": "Physical Review D",
    "pre": "Physical Review E",
    "prl": "Physical Review Letters",
    "procspie": "Proceedings of SPIE",
    "psj": "Planetary Science Journal",
    "qjras": "Quarterly Journal of the Royal Astronomical Society",
    "rmp": "Reviews of Modern Physics",
    "rmxaa": "Revista Mexicana de Astronomía y Astrofísica",
    "rnaas": "Research Notes of the AAS",
    "skytel": "Sky and Telescope",
    "solphys": "Solar Physics",
    "sovast": "Soviet Astronomy",
    "ssr": "Space Science Reviews",
    "zap": "Zeitschrift für Astrophysik",
}
# What the macros print, where no other journal goes by that name.
_PRINTED = {"A&A": "aap", "A&AS": "aaps", "A&ARv": "aapr", "ARA&A": "araa", "Ap&SS": "apss"} | {
    short: short.lower() for short in ("AJ", "ApJ", "ApJL", "ApJS", "JCAP", "MNRAS", "PASA", "PASJ", "PASP")
}
# Before a word or in mathematics, a macro is more likely the author's own.
_MACRO = re.compile(r"\\([a-z]{2,8})(?=[{}\s~]*(?:\Z|[,.;(\d]|\\[ ,]|\\(?:text)?bf|\\/|[Vv]ol\b|Lett|Suppl|in press))")


def expanded(tex: str) -> str:
    """The text with the journals' names in place of their macros."""
    return _MACRO.sub(lambda macro: _NAMES.get(macro[1], macro[0]), tex)


def in_full(venue: str) -> str:
    """The journal's name, if the venue is one of the printed short names."""
    return _NAMES[_PRINTED[venue]] if venue in _PRINTED else venue
