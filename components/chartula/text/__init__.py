"""Tokens and spelling."""
