"""The release's number, written out because the book's page has no package metadata."""

VERSION = "0.3.0"
