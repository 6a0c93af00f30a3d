"""Uses a finished run: predictions, their scores, evaluation and export."""
