"""Measures the harness against mistakes that are put into the core as patches."""
