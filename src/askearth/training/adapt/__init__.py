"""Fine-tuning a model on one image and a few polygons."""
