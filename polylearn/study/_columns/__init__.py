"""What each column of a table is. ``dataset`` takes the steps in order."""
