"""Backbones from timm or a user's file: building them, and extracting and caching features."""
