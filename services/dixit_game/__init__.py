"""The game service: seats, turns and deadlines. It answers callers and publishes the feed."""
