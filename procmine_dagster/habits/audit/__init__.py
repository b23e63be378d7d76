"""A bounded, read-only audit of notes, a transcript or interview answers."""
