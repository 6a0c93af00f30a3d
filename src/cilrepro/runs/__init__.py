"""One run: what defines it, what its folder holds and how it gets done."""
