"""Clubs: members who keep their identity from evening to evening, seasons and ratings."""
