"""Events, team and game identity, and the log."""
