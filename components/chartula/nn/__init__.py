"""Plain torch: encoders, heads, losses and decoding. Knows no spaCy."""
