"""Cause-effect pairs from text: select sentences, parse them, read the two clauses, count."""
