"""A seeded generator of Table API and SQL scripts."""
