"""Tells a word processor's files apart."""

import zipfile

from kg_verify.files import xml
from kg_verify.readers.documents import odt, word
from kg_verify.readers.documents.manuscript import Manuscript

_ODT_PARTS = ("content.xml", "styles.xml", "meta.xml")


def read(archive: zipfile.ZipFile, name: str) -> Manuscript | None:
    """None for any other zip file."""
    members = archive.namelist()
    if word.MAIN_PART in members:
        return word.read(archive, name)
    if _ODT_PARTS[0] in members:
        return odt.read(
            [xml.parse_bare(archive.read(part), f"{name}/{part}") for part in _ODT_PARTS if part in members]
        )
    return None
