"""Forgetting a person: finding them in the logs, and writing those again without them."""
