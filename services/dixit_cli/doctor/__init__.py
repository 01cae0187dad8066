"""The checks of `dixit-host doctor`."""
