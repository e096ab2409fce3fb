"""A paper's experiments: the systems of a plan, their runs on disk, and their tables."""
