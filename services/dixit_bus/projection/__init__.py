"""Projections: many streams, folded into something to look up."""
