"""The default linker: trees that correct what the encoder reads."""
