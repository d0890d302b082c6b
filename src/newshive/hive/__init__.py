"""Puts the swarm to work on a database: on its articles, on live sites, and as a graph to look at."""
