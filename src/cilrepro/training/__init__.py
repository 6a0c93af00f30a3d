"""The runner: how a method's plan is carried out. It names no method."""
