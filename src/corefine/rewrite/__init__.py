"""Resolved text: which mentions give way to which words, and how surely."""
