"""Rules that match what is stored, an outbox that commits with it, and delivery through Apprise."""
