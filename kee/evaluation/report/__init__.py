"""Self-contained HTML pages, and tables for papers."""
