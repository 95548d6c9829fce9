"""A typical SQL job. It ends in its plan, so that real PyFlink can run it to that point."""

from pyflink.datastream import StreamExecutionEnvironment
from pyflink.table import StreamTableEnvironment

env = StreamExecutionEnvironment.get_execution_environment()
env.set_parallelism(4)
tables = StreamTableEnvironment.create(env)

tables.execute_sql("""
    CREATE TABLE orders (
        order_id BIGINT,
        customer_id INT,
        amount DECIMAL(10, 2),
        placed TIMESTAMP(3),
        WATERMARK FOR placed AS placed - INTERVAL '5' SECOND
    ) WITH ('connector' = 'datagen')
""")
tables.execute_sql("""
    CREATE TABLE customers (customer_id INT, country STRING) WITH ('connector' = 'datagen')
""")
tables.execute_sql("""
    CREATE TABLE revenue (country STRING, total DECIMAL(38, 2)) WITH ('connector' = 'print')
""")

inserts = tables.create_statement_set()
inserts.add_insert_sql("""
    INSERT INTO revenue
    SELECT customers.country, SUM(per_minute.amount)
    FROM (
        SELECT customer_id, window_start, SUM(amount) AS amount
        FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(placed), INTERVAL '1' MINUTE))
        WHERE amount > 0
        GROUP BY customer_id, window_start, window_end
    ) AS per_minute
    JOIN customers ON per_minute.customer_id = customers.customer_id
    GROUP BY customers.country
""")
inserts.attach_as_datastream()
print(env.get_execution_plan())
