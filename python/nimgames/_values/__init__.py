"""Nimbers, and the other values that queries return."""
