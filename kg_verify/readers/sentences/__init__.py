"""Reads English sentences as statements. Claims and prose that is loaded share this one grammar."""
