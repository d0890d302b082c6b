"""Follows sources on the live web, and hands what they publish to the pipeline."""
