"""The HTTP API and the dashboard: a thin front on `buzzer.api`."""
