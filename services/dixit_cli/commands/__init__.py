"""One module for each subcommand, which it defines under its own name."""
