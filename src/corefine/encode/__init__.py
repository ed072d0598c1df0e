"""A small encoder's reading of a text: its mentions, their classes, the links between them, and *it*."""
