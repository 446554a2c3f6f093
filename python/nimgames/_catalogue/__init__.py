"""The games whose rules are in the crate, and the classes that they share."""
