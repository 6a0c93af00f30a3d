"""Regenerates two class-incremental learning papers, from the images to the tables."""
