"""What a repair did to a graph's folder."""

from msgspec import Struct


class Repaired(Struct):
    """A sentence for each thing. All three are empty for a healthy graph."""

    mended: list[str] = []
    # What is gone for good, although the graph can be used again.
    lost: list[str] = []
    # What still keeps the graph from being used.
    unmended: list[str] = []
