"""Everything that crosses the wire or is stored. Wire names are the storage format."""
