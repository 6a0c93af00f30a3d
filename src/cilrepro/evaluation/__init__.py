"""Counts from a method's predictions, and metrics from those counts."""
