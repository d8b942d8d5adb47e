"""Helpers for tests: a slow C4.5 to check against, random tables and tree comparison."""
