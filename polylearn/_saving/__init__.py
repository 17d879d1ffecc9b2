"""How reports, predictions, marks and lessons are written to files."""
