"""What the layout of a text shows of who is speaking: turns, messages and quotations."""
