"""The results format: its tables, how rows are made, and how they are read back."""
