"""Venue names: which entity a name stands for, and whether two names stand for the same one."""

from kg_verify.normalise.venues.identity import Identity, identify, identify_venue
from kg_verify.normalise.venues.relations import VenueRelation, relate, same_name
from kg_verify.normalise.venues.seed_venues import seeds

__all__ = ["Identity", "VenueRelation", "identify", "identify_venue", "relate", "same_name", "seeds"]
