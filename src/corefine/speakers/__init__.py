"""Direct speech before any linking: quotations, labelled turns, speech tags and vocatives."""
