"""The anchored n-gram table: its files, and how patterns are counted in it."""
