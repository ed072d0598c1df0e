"""The entities that utter each turn and quotation, and those that they speak to."""
