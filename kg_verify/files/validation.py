"""Validates what people write: TOML files and requests. Importing pydantic is slow, so import this only when needed."""

import tomllib
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from kg_verify.files.decoding import InputFile
from kg_verify.model import KgVerifyError

# Where pydantic's own words are about Python, and not about what was written.
_PLAINER = {
    "extra_forbidden": "there is no such key",
    "missing": "it is missing",
    "model_type": "it should hold keys and values",
    "dict_type": "it should hold keys and values",
    "tuple_type": "it should be a list",
}
_MOST_PROBLEMS = 5


def _described(error: ValidationError) -> str:
    """Each problem with its key, as in `accept[0].reason`. Values are left out, since one may be a secret."""
    problems = []
    for problem in error.errors()[:_MOST_PROBLEMS]:
        key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in problem["loc"]).lstrip(".")
        message = _PLAINER.get(problem["type"]) or problem["msg"].removeprefix("Value error, ")
        message = message.replace("Input should", "it should")
        problems.append(f"`{key}`: {message}" if key else message)
    return "; ".join(problems) + "."


class Written(BaseModel):
    """A misspelt key or a value of another type is an error, so that it cannot be ignored in silence."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    @classmethod
    def parse(cls, given: dict[str, Any] | bytes, place: str = "The request") -> Self:
        """From values, or from JSON. An error names `place`, and the key."""
        try:
            return cls.model_validate_json(given) if isinstance(given, bytes) else cls.model_validate(given)
        except ValidationError as error:
            raise KgVerifyError(f"{place}: {_described(error)}") from None

    @classmethod
    def from_toml(cls, file: Path) -> Self:
        try:
            return cls.parse(tomllib.loads(InputFile.read(file).text), str(file))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise KgVerifyError(f"{file}: {error}.") from error
