"""Reads graphs in the formats that people exchange. No format is guessed from a file's contents."""
