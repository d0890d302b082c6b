"""Leads rows through features, organiser and burst detector into the store."""
