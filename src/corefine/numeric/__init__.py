"""Columns of numbers, compiled loops and LightGBM's trees."""
