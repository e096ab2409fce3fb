"""Scores, significance and reports. Knows no model and no file format."""
