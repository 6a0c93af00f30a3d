"""What every method promises, and the tiny tasks on which that is checked."""
