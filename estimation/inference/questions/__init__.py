"""What people go on to ask of a posterior."""
