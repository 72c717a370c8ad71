"""Runs the real commands past each limit, and at ten times the usual size."""
