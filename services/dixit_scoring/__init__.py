"""The scoring service: points, with their reasons, and totals."""
