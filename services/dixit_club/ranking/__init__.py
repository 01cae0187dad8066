"""Seasons and ratings: pure functions of a club, which its log never stores."""
