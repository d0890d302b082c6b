"""The SQLite file. All SQL lives here, and nothing here imports NumPy, so that listings start quickly."""
