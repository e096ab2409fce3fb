"""One module per file format: file <-> Doc. Knows no model."""
