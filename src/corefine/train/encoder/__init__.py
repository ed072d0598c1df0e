"""The encoder in PyTorch: its definition, its training and its export. Only the extra `train` loads this."""
