"""Folders that users keep: manifests, checksums and safe replacement."""
