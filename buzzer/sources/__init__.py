"""Files and services turned into events."""
