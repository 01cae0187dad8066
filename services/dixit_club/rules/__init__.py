"""A club's rules: pure functions to fold its log and to decide a command."""
