"""Dividing the work among the instances of a service."""
