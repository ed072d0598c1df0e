"""How work is run: batches, worker pools, threads and progress."""
