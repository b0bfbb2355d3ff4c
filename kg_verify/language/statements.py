"""What a claim says, in the form that the solver takes. The built-in reader writes these, and so may a caller."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, str_max_length=1500)


class Named(_Strict):
    """A name, with the cues that tell which of its bearers is meant. The cues themselves are not judged."""

    name: str = Field(default="", description="A name, title, nickname, identifier or IRI. A cited work may have none.")
    kind: Literal["", "work", "person", "venue", "organisation", "place"] = ""
    authors: tuple[str, ...] = Field(default=(), description="Of a work: those that are named with it, in their order.")
    year: int | None = None
    venue: str = ""
    about: str = Field(default="", description="Other words that describe it.")


# A name, a value as people write it ("about 5 km", "the 1870s"), or a variable such as "?company".
Term = str | Named


class Comparison(_Strict):
    """How the subject's value stands to another's. Of dates, the later one is more."""

    order: Literal["more", "less", "same", "most", "least"]
    than: Term | None = Field(default=None, description="The other subject, for more, less and same.")
    among: str = Field(default="", description="For most and least: the kind of thing, such as 'country'.")
    within: str = Field(default="", description="For most and least: a place that they lie in.")
    by: str = Field(default="", description="The difference, such as 'more than 10 years'.")
    precision: Literal["", "year", "month", "day"] = Field(default="", description="For the same date: how closely.")


class Statement(_Strict):
    """That the subject has the object as a value of the relation. Statements given together share their variables."""

    subject: Term
    relation: str = Field(description="Any of its names ('birthplace', 'born in', 'founded by'), or a property's IRI.")
    object: Term | None = Field(default=None, description="Without one, it says that there is some value.")
    negated: bool = False
    identifies: bool = Field(False, description="Whether it picks out the one thing that a variable in it stands for.")

    tense: Literal["present", "past", "former"] = Field("present", description="'former' says that it has ended.")
    at: str = Field(default="", description="A time at which it held.")
    start: str = Field(default="", description="When it began.")
    end: str = Field(default="", description="When it ended.")

    measure: Literal["value", "count", "duration", "age", "time"] = Field(
        default="value",
        description="What `amount` or `comparison` is about: the value, how many values there are (of those that the"
        " object names), how long it held, how old the subject was then, or when it was.",
    )
    amount: str = Field(default="", description="For a count, a duration or an age: '4', 'about 12 years'.")
    comparison: Comparison | None = None
    position: int | None = Field(
        default=None, description="The place among authors or holders of an office. The last is -1."
    )


def is_variable(term: Term | None) -> bool:
    return isinstance(term, str) and term.startswith("?")


def name_of(term: Term | None) -> str:
    return term.name if isinstance(term, Named) else term or ""
