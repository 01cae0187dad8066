"""Prints a `.cut` drawing as a colour woodcut. README.md, beside this file, gives the notation."""
