"""What is written once for all models."""
