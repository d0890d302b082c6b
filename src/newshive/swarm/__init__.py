"""The bee agents of Sabo and Návrat, and the graph that they build. Nothing here reads the web or a clock."""
