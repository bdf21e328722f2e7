"""State in SQLite: rating tables, snapshots, migrations and replay."""
