"""The operator's tools: they read and write the log itself, and work with the services down."""
