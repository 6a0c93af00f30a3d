"""The project's experiments, and the stages that take them from images to metrics."""
