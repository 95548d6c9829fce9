"""How much input flinklint takes on. Each limit is far above real jobs."""

SCRIPT_BYTES = 4 * 2**20  # a Python or SQL file, or a file that a script reads
DUMP_BYTES = 64 * 2**20
OPERATORS = 20_000  # per job
EDGES = 200_000  # per job
EVALUATION_STEPS = 1_000_000  # per script, over all of its variants
CALL_DEPTH = 100
VALUE_SIZE = 4 * 2**20  # characters, items or bits in one value
VARIANTS = 16  # per script
QUERY_DEPTH = 250  # relational steps, one on top of another, in a Table API or SQL query
SQL_EXPRESSION_SIZE = 50_000  # terms in the expressions of one step, with views written out
SQL_CHARACTERS = 500_000  # in one SQL string or script
