"""spaCy components and registered architectures."""
