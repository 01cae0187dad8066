"""The search: a projection of every game, in SQLite, which each reader brings up to date."""
