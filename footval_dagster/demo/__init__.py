"""A made-up football world, written in the providers' real formats."""
