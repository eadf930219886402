"""Pronouns and their candidates in raw text, ranked by place and form alone."""
