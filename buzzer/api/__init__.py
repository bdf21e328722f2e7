"""The one typed facade."""
