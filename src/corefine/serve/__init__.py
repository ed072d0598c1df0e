"""The HTTP service. `guards` and `listening` suit any ASGI application."""
