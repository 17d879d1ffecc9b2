"""The ``polylearn`` command: opening the course, and refreshing its stored outputs."""
