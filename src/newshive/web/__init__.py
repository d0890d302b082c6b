"""The dashboard, the JSON API and the feeds. They call the Python API and draw what comes back."""
