"""A user's corrections, laid over what the models found."""
