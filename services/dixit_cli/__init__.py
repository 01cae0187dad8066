"""The dixit-host command."""
