"""The nodes around one node, and the statements between them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest

from kg_verify.link.graph_nodes import Edge, GraphNodes, JoinedNode
from kg_verify.model import KgVerifyError, Node, Step
from kg_verify.verify.named_nodes import one_named

# A node's statements are read up to this many times the size that is asked for, and at least so many.
_SPARE, _LEAST_READ = 4, 1000


def _in_turns(groups: list[list[str]]) -> Iterator[str]:
    """One from each group and then the next, so that no large group takes all the room."""
    return (iri for turn in zip_longest(*groups) for iri in turn if iri)


class Surroundings:
    def __init__(self, nodes: GraphNodes, name: str, hops: int, limit: int) -> None:
        if hops < 0 or limit < 1:
            raise KgVerifyError("A neighbourhood needs 0 or more hops, and a limit of at least one node.")
        self._nodes, self._limit, self._read = nodes, limit, max(_LEAST_READ, _SPARE * limit)
        centre = one_named(nodes, name)
        self.centre: Node = centre.node
        # Whether the limit has left nodes out.
        self.cut = False
        # Each node with its distance from the centre.
        self.found: dict[JoinedNode, int] = {centre: 0}
        self._edges: set[Edge] = set()
        for hop in range(hops):
            frontier = [one for one, distance in self.found.items() if distance == hop]
            if self.cut or not frontier:
                break
            self._add(_in_turns([self._neighbours(one) for one in frontier]), hop + 1)

    def _neighbours(self, one: JoinedNode) -> list[str]:
        by_relation = defaultdict(list)
        for side, read in (("object", self._nodes.outward), ("subject", self._nodes.inward)):
            edges = read(one, self._read)
            self._edges.update(edges)
            self.cut |= len(edges) == self._read
            for edge in edges:
                by_relation[side, edge.property].append(getattr(edge, side))
        return list(_in_turns(list(by_relation.values())))

    def _add(self, iris: Iterator[str], distance: int) -> None:
        for one in map(self._nodes.joined, iris):
            if one not in self.found and len(self.found) == self._limit:
                self.cut = True
                return
            self.found.setdefault(one, distance)

    def is_only_a_name(self, one: JoinedNode) -> bool:
        return all(map(self._nodes.is_only_a_name, one.iris))

    def steps(self) -> list[Step]:
        edges = self._edges.union(*(self._nodes.outward(one, self._read) for one in self.found))
        iris = {iri for one in self.found for iri in one.iris}
        steps = self._nodes.steps(edge for edge in edges if edge.subject in iris and edge.object in iris)
        return [step for step in steps if step.subject != step.object]
