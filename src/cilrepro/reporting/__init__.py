"""Tables, figures, claims and the tolerance check. Imports no torch."""
