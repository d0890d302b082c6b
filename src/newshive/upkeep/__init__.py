"""Keeps a database fit over the years: backups, pruning and rebuilding."""
