"""The class `Game`, and a module for each kind of its queries."""
