"""Musilek's method: the syntactic filter, the five queries, the rule and the baseline."""
