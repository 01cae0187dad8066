"""Dixit in Discord: posts in a channel, and hands in messages that only their player sees."""
