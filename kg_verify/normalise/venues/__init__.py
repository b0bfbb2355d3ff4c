"""Venue names: which entity a name stands for, and whether two names stand for the same one."""

from kg_verify.normalise.venues.likeness import VenueRelation, relate, same_name, surely_same, unexplained
from kg_verify.normalise.venues.meeting_parts import MeetingPart, parts_of
from kg_verify.normalise.venues.naming import Identity, identify, identify_venue, track_in
from kg_verify.normalise.venues.seed_venues import seeds
from kg_verify.normalise.venues.venue_words import other_conjunction

__all__ = [
    "Identity",
    "MeetingPart",
    "VenueRelation",
    "identify",
    "identify_venue",
    "other_conjunction",
    "parts_of",
    "relate",
    "same_name",
    "seeds",
    "surely_same",
    "track_in", "unexplained",
]  # fmt: skip
