"""What queries, validations and walks through the graph give."""

from msgspec import Struct


class Iri(str):
    """An IRI among a query's values or in its rows. Any other string is a literal."""

    __slots__ = ()


class Violation(Struct):
    node: str
    name: str
    # Empty if the node itself is at fault.
    path: str
    value: str | None
    message: str
    # Violation, Warning or Info.
    severity: str
    # The kind of constraint, such as MinCount, and the shape that has the node as a target.
    constraint: str
    shape: str
    # Those that state the value; failing that, the path; failing that, anything of the node.
    sources: list[str]


class Validation(Struct):
    # How many nodes were held against a shape, and how many violations there are.
    nodes: int = 0
    count: int = 0
    violations: list[Violation] = []
    # What the shapes ask for, and was not done.
    unchecked: list[str] = []

    @property
    def conforms(self) -> bool:
        return not (self.count or self.unchecked)


class Node(Struct, frozen=True):
    iri: str
    name: str
    # work, person, venue, notice or entity.
    kind: str


class Origin(Struct, frozen=True, order=True):
    source: str
    # A document's name, or a record's file.
    document: str
    # Empty if it is not known.
    date: str


class Step(Struct):
    """A statement as its sources make it, whichever way a path runs through it."""

    subject: Node
    relation: str
    property: str
    object: Node
    origins: list[Origin]
    # Whether the path gets here through a person who is known only by name, and may be several people.
    by_name_alone: bool = False


class Route(Struct):
    nodes: list[Node]
    steps: list[Step]
    # Those of its nodes that many share, such as a country or a venue.
    hubs: list[Node]


class Connection(Struct):
    start: Node
    end: Node
    paths: list[Route]
    # How far it was searched.
    hops: int
    # How many hubs it met. It does not go on from a large one to all that share it.
    hubs: int
    # Whether the search ran out of its budget.
    cut_short: bool
