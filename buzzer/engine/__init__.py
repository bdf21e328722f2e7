"""Pure maths on numpy arrays: no I/O and no clock."""
