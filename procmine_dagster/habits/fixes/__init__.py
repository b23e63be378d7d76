"""Choose the cheapest fix for a habit, build it, and prove it."""
