"""Opens what earlier releases stored. No other package knows their formats or their names."""
