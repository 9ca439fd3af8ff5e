"""Runs a tree's own Python for saltern. docs/architecture.md has the map."""
