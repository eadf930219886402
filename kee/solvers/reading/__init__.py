"""Solvers that are fitted to answer questions on stories: the ELiRF paper's three, and `reader`."""
