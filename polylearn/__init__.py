"""Fit and validate regression models."""
