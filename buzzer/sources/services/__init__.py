"""Outside services, and their saved responses, turned into events."""
