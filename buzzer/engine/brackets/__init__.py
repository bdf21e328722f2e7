"""Single-elimination tournaments: the tree, its odds, and pools."""
