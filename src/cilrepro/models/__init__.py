"""Networks that return logits and features."""
