"""How SQL and the Table API put relations together."""
