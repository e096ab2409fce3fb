"""Whole collections: streamed, spread over workers, written atomically and resumed."""
