"""Talking to NATS and JetStream. nats-py's traps are handled here and nowhere else."""
