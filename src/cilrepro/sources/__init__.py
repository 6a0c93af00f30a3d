"""Reads image sets from downloads, archives and shards. Imports no torch."""
