"""XML that is parsed without its DTD, and so never loads anything from outside."""

import re
from html.entities import name2codepoint

from lxml import etree

from kg_verify.model import KgVerifyError

_ENTITY = re.compile(rb"&([A-Za-z]\w{1,9});")
_NUMERIC = {name.encode(): b"&#%d;" % code for name, code in name2codepoint.items()}


def parser(encoding: str | None) -> etree.XMLParser:
    return etree.XMLParser(
        encoding=encoding, resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )


def with_numeric_entities(data: bytes) -> bytes:
    """Supplies HTML's named characters, which is all that DBLP's and publishers' DTDs are needed for."""
    return _ENTITY.sub(lambda entity: _NUMERIC.get(entity[1], entity[0]), data)


def parse(data: bytes, name: str, encoding: str | None = None) -> etree._Element:
    try:
        return etree.fromstring(with_numeric_entities(data), parser(encoding))
    except etree.XMLSyntaxError as error:
        raise KgVerifyError(f"{name}:{error.lineno}: not valid XML ({error.msg}).") from error


def parse_bare(data: bytes, name: str, encoding: str | None = None) -> etree._Element:
    """With tags that have no namespace, since that varies with a format's version."""
    root = parse(data, name, encoding)
    for element in root.iter("{*}*"):
        element.tag = element.tag.rpartition("}")[2]
    return root


def attribute(element: etree._Element | None, name: str) -> str:
    """An attribute's value, in whatever namespace."""
    pairs = () if element is None else element.items()
    return next((str(value) for key, value in pairs if str(key).rpartition("}")[2] == name), "")
