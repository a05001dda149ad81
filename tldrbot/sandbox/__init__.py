"""Loopback stand-ins for forums and news sites, for the demo and the tests."""
