"""Scores a method against a user's own labels."""
