"""Searches from two nodes at once for the shortest paths between them."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise

import networkx

from kg_verify.link.graph_nodes import Edge, GraphNodes, JoinedNode
from kg_verify.model import Connection, KgVerifyError, Route, Step
from kg_verify.verify.named_nodes import one_named

MOST_HOPS = 8
# A search visits so many nodes, and reads so many statements from each and to each.
_BUDGET, _MOST_EDGES = 3000, 3000
# What is the value of more statements than this, such as a country, tells little of those that share it.
_HUB = 100
# So many statements are read to tell, since several sources may make the same one.
_HUB_EDGES = 400


class _Search:
    """`_graph` has an IRI for each node that has been seen. Visiting a node merges its IRIs into one."""

    def __init__(self, nodes: GraphNodes, start: JoinedNode, end: JoinedNode, hops: int, most: int) -> None:
        self._nodes, self._hops, self._most = nodes, hops, most
        self._ends = start.node.iri, end.node.iri
        self._graph: networkx.Graph[str] = networkx.Graph()
        self._merged: dict[str, str] = {}
        self._edges: dict[str, list[Edge]] = {}
        self._only_names: set[str] = set()
        self.hubs: set[str] = set()
        self.cut_short = False
        for iri in self._ends:
            self._visit(iri)

    def _merge(self, iri: str) -> str:
        if iri not in self._merged:
            one = self._nodes.joined(iri)
            self._graph.add_node(one.node.iri)
            for other in one.iris:
                self._merged[other] = one.node.iri
                if other != one.node.iri and other in self._graph:
                    networkx.contracted_nodes(self._graph, one.node.iri, other, self_loops=False, copy=False)
        return self._merged[iri]

    def _visit(self, iri: str) -> None:
        if (key := self._merge(iri)) in self._edges:
            return
        one = self._nodes.joined(key)
        followed = key in self._ends or one.node.kind == "person"
        outward = self._nodes.outward(one, _MOST_EDGES)
        inward = self._nodes.inward(one, _MOST_EDGES if followed else _HUB_EDGES)
        crowded = len(inward) == _HUB_EDGES or len({edge.subject for edge in inward}) > _HUB
        if not followed and (crowded or one.node.kind == "venue"):
            self.hubs.add(key)
            inward = [] if crowded else inward
        if key not in self._ends and self._nodes.is_only_a_name(key):
            self._only_names.add(key)
        self.cut_short |= _MOST_EDGES in (len(outward), len(inward))
        self._edges[key] = outward + inward
        others = [*(edge.object for edge in outward), *(edge.subject for edge in inward)]
        self._graph.add_edges_from((key, self._merged.get(other, other)) for other in others if other not in one.iris)

    def _shortest(self, *, hubs: bool, names: bool) -> list[list[str]]:
        """Through hubs and mere names, or not. Only a visit shows what a node is, so a path's nodes are visited."""
        while True:
            avoided = [*(() if hubs else self.hubs), *(() if names else self._only_names)]
            view, paths = networkx.restricted_view(self._graph, avoided, []), []
            with suppress(networkx.NetworkXNoPath):
                if networkx.shortest_path_length(view, *self._ends) <= self._hops:
                    paths = list(islice(networkx.all_shortest_paths(view, *self._ends), self._most))
            unvisited = [iri for path in paths for iri in path if iri not in self._edges]
            if not unvisited or len(self._edges) > 2 * _BUDGET:
                return [path for path in paths if all(iri in self._edges for iri in path)]
            for iri in unvisited:
                self._visit(iri)

    def _frontier(self, end: str, depth: int) -> list[str]:
        near = networkx.single_source_shortest_path_length(self._graph, end, cutoff=depth)
        return [iri for iri in near if iri not in self._edges]

    def _widen(self, depths: dict[str, int]) -> bool:
        """Takes one more hop from the end where that is less work. Returns false if there is nowhere to go."""
        frontiers = {end: self._frontier(end, depth) for end, depth in depths.items() if depth < self._hops}
        open_ends = [end for end in frontiers if frontiers[end] or self._frontier(end, self._hops - 1)]
        if not open_ends:
            return False
        end = min(open_ends, key=lambda one: len(frontiers[one]))
        depths[end] += 1
        for iri in sorted(frontiers[end]):
            if len(self._edges) >= _BUDGET:
                self.cut_short = True
                return False
            self._visit(iri)
        return True

    def run(self) -> list[list[str]]:
        # Beyond a hub, the search goes on until there is a path that needs none.
        depths = dict.fromkeys(self._ends, 1)
        while not self._shortest(hubs=False, names=False):
            # One hop more than the limit shows whether the two sides have met under different IRIs.
            searched = sum(depths.values()) > self._hops
            if (searched and (not self.hubs or self._shortest(hubs=True, names=True))) or not self._widen(depths):
                break
        kinds = [self._shortest(hubs=hubs, names=names) for names in (False, True) for hubs in (False, True)]
        # The best of each kind is shown before a second of any.
        ranked = sorted((rank, kind) for kind, paths in enumerate(kinds) for rank in range(len(paths)))
        chosen = list(dict.fromkeys(tuple(kinds[kind][rank]) for rank, kind in ranked))[: self._most]
        return [list(path) for path in sorted(chosen, key=self._order)]

    def _order(self, path: tuple[str, ...]) -> tuple[bool, bool, int]:
        return not self._only_names.isdisjoint(path), not self.hubs.isdisjoint(path), len(path)

    def _rests_on_a_name(self, edge: Edge) -> bool:
        """At an end, the name is what was asked for, unless somebody is known to bear it."""
        person = self._nodes.joined(edge.object)
        if person.node.iri in self._ends and self._nodes.is_only_a_name(person.node.iri):
            return False
        return self._nodes.is_only_a_name(edge.object)

    def _steps(self, path: list[str]) -> Iterator[Step]:
        for pair in pairwise(path):
            between = {
                edge
                for key in pair
                for edge in self._edges[key]
                if {self._merged.get(edge.subject), self._merged.get(edge.object)} == set(pair)
            }
            sure = [edge for edge in between if not self._rests_on_a_name(edge)]
            step = max(self._nodes.steps(sure or between), key=lambda one: len(one.origins))
            step.by_name_alone = not sure
            yield step

    def route(self, path: list[str]) -> Route:
        nodes = [self._nodes.joined(iri).node for iri in path]
        return Route(nodes, list(self._steps(path)), [node for node in nodes if node.iri in self.hubs])


def connection(nodes: GraphNodes, first: str, second: str, hops: int, most: int) -> Connection:
    if not (1 <= hops <= MOST_HOPS and most >= 1):
        raise KgVerifyError(f"A path may have from 1 to {MOST_HOPS} hops, and at least one path must be asked for.")
    start, end = (nodes.joined(one.node.iri) for one in [one_named(nodes, first), one_named(nodes, second)])
    if start == end:
        return Connection(start.node, end.node, [Route([start.node], [], [])], hops, 0, False)
    search = _Search(nodes, start, end, hops, most)
    routes = sorted(map(search.route, search.run()), key=lambda route: any(s.by_name_alone for s in route.steps))
    return Connection(start.node, end.node, routes, hops, len(search.hubs), search.cut_short)
