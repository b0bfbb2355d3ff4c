"""YAML as plain strings, lists and mappings. Tags are ignored, so nothing is ever constructed or run."""

from typing import Any

import yaml

from kg_verify.model import KgVerifyError

_DEEPEST = 50
# How many characters aliases may stand for, beyond ten times the text's own.
_ALIASED = 1 << 20
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class YamlMapping(dict[str, Any]):
    """`entries` has (key, value, line) for each pair, even if its key is repeated."""

    def __init__(self, entries: list[tuple[str, Any, int]], line: int) -> None:
        super().__init__()
        self.entries, self.line = entries, line
        for key, value, _ in entries:
            if key != "<<":
                self[key] = value
                continue
            for merged in as_list(value):
                if isinstance(merged, dict):
                    self.update({name: field for name, field in merged.items() if name not in self})


def as_list(value: Any) -> list[Any]:
    """For a field that holds one value or several."""
    return value if isinstance(value, list) else [value] if value else []


def _check_size(text: str, name: str) -> None:
    """Measures the document as if its aliases were written out."""
    size, anchored = 0, dict[str | None, int]()
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _LOADER):
        if isinstance(event, yaml.ScalarEvent):
            anchored[event.anchor] = len(event.value) + 1
            size += anchored[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            anchored[anchor] = size - start
        elif isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _ in opened):
                raise KgVerifyError(f"{name}: the YAML's alias *{event.anchor} is part of itself.")
            size += anchored.get(event.anchor, 0)
        if len(opened) > _DEEPEST:
            raise KgVerifyError(f"{name}: the YAML is nested more than {_DEEPEST} deep.")
        if size > 10 * len(text) + _ALIASED:
            raise KgVerifyError(f"{name}: the YAML's aliases stand for too much text.")


def _value(node: yaml.Node, name: str, depth: int = 0) -> Any:
    line = node.start_mark.line + 1
    if depth > _DEEPEST:
        raise KgVerifyError(f"{name}:{line}: the YAML's aliases are nested more than {_DEEPEST} deep.")
    if isinstance(node, yaml.SequenceNode):
        return [_value(item, name, depth + 1) for item in node.value]
    if isinstance(node, yaml.MappingNode):
        entries = [
            (str(_value(key, name, depth + 1)), _value(item, name, depth + 1), key.start_mark.line + 1)
            for key, item in node.value
        ]
        return YamlMapping(entries, line)
    is_null = isinstance(node, yaml.ScalarNode) and not node.style and node.value in ("null", "~")
    return "" if is_null else node.value


def documents(text: str, name: str) -> list[Any]:
    try:
        _check_size(text, name)
        return [_value(node, name) for node in yaml.compose_all(text, _LOADER)]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{name}:{mark.line + 1}" if mark else name
        problem = getattr(error, "problem", None) or getattr(error, "reason", "")
        raise KgVerifyError(f"{place}: not valid YAML ({problem}).") from error
