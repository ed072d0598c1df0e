"""The public sources of the data folder, and how each file of it is made from them."""
