"""Reads stories and topics in depth: their profiles, and the brief."""
