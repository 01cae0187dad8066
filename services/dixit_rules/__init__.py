"""The rules that game, deck and scoring share: who may do what now, in each version."""
