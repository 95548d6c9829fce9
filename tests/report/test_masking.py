import pytest

from flinklint.report.masking import masked_python, masked_text


@pytest.mark.parametrize(
    "source",
    [
        "ddl = \"CREATE TABLE t (a INT) WITH ('connector' = 'jdbc', 'table-name'='hunter2')\"",
        "ddl = '''WITH (\n  'anything' =\n  'it''s hunter2'\n)'''",
        "ddl = 'WITH (\\'password\\' = \\'hunter2\\')'",
        "ddl = f\"WITH ('url' = 'x{host}hunter2')\"",
        "ddl = \"WITH ('password' = '\" + 'hunter2' + \"')\"",
        "ddl = \"WITH ('password' = '{}')\".format('hunter2')",
        "descriptor.option('anything', 'hunter2').build()",
        "builder.set_property('sasl.jaas.config', 'a \"b\" hunter2').build()",
        "builder.with_user_name('me').with_password(\n    'hunter2'\n)",
        "builder.set_bootstrap_servers('hunter2:9092')",
        "env.add_source(FlinkKafkaConsumer('t', schema, {'x': 'hunter2'})).name('x')",
        "props = {'ssl.key.location': 'hunter2'}",
        "props['aws.region'] = 'hunter2'",
        "config.set_string('s3.secret-key', 'hunter2')",
        "user, password = 'me', 'hunter2'",
        "DB_PASSWORD: str = os.getenv('X', 'hunter2')",
        "x = os.environ.get('API_KEY', 'hunter2')",
        "self.authToken = 'hunter2'",
        "parser.add_argument('--token', default='hunter2')",
        "def main(a, api_key='hunter2', *, b): pass",
        "名前 = ids.map(Lookup('hunter2')).set_parallelism(2)",
        "ids.map(lambda n: get('https://me:hunter2@example.org'))",
        "ids.print()  # password: hunter2",
        "os.getenv('DB_PASSWORD') == 'hunter2' or args.token != 'hunter2'",
        "syntax(error, 'hunter2",
    ],
)
def test_secrets_are_masked_in_place(source):
    masked = masked_python(source)
    assert "hunter2" not in masked
    assert all(new in (old, "*") for old, new in zip(source, masked, strict=True))
    assert masked.count("\n") == source.count("\n")


@pytest.mark.parametrize(
    "source",
    [
        "ids.key_by(lambda e: e['user']).name('by user').uid('tokens').slot_sharing_group('a')",
        "users = env.from_source(source, watermarks, 'users').uid('users')",
        "user_events = env.from_source(source, watermarks, 'user events').print('out')",
        "token_counts = words.map(parse).set_description('counts').uid('auth')",
        "config.set_string('pipeline.operator-chaining', 'false')",
        "descriptor.option('sink.parallelism', '2')",
        "env.set_parallelism(int(os.getenv('PARALLELISM', '4')))",
        "late = ids.get_side_output(OutputTag('late'))",
        "table.add_columns(col('a').alias('b'))",
        "t_env.execute_sql(\"INSERT INTO b SELECT * FROM a WHERE kind = 'click'\")",
    ],
)
def test_what_findings_are_about_stays_readable(source):
    assert masked_python(source) == source


def test_sql_keeps_its_parallelism_and_loses_the_other_options():
    assert masked_text("WITH ('topic' = 'abc', 'sink.parallelism' = '2')") == (
        "WITH ('topic' = '***', 'sink.parallelism' = '2')"
    )
