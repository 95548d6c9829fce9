"""flinklint and real PyFlink, timed side by side."""
