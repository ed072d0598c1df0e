"""The linker of `--fast`, which reads only the parse."""
