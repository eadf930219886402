"""Pronouns in raw text: handing them to a solver, reporting its answers, and rewriting the text."""
