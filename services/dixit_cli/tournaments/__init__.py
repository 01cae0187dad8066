"""The subcommands of `dixit-host tournament`."""
