"""Two adapters that, like anyone else's, reach a host only through the public client."""
