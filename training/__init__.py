"""Rebuilds the weights of the `ranked` method. Not part of the installed package."""
