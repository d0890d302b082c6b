"""Finds bursts in organised articles, on stream time. Nothing here does I/O or reads the wall clock."""

from newshive.bursts.detector import Detector

__all__ = ["Detector"]
