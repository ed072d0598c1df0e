"""From chains of mentions to entities."""
