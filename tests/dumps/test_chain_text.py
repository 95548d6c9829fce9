import pytest

from flinklint.frontend.dumps.chain_text import parse_chain, unescaped
from flinklint.redaction import redacted


def operators(description, name=None):
    chain = parse_chain(unescaped(description), name)
    return [(operator.name, operator.parent) for operator in chain.operators]


@pytest.mark.parametrize(
    "description",
    [
        "a<br/>:- b, c<br/>:  +- d<br/>+- e (x, y)<br/>",
        "a -&gt; (b, c -&gt; d , e (x, y))",
    ],
)
def test_a_comma_in_a_fused_name_starts_no_branch(description):
    assert operators(description) == [("a", None), ("b, c", 0), ("d", 1), ("e (x, y)", 0)]


@pytest.mark.parametrize(
    ("description", "names"),
    [
        ("a -&gt; (b -&gt; (c, d), e)", ["a", "b", "c", "d", "e"]),
        ("a -&gt; (an aside)", ["a", "(an aside)"]),
        (
            "a -&gt; (Map, _stream_key_by_map_operator, b)",
            ["a", "Map, _stream_key_by_map_operator", "b"],
        ),
        ("a -&gt; (where: (x), select: (x, y), b)", ["a", "where: (x), select: (x, y)", "b"]),
        ("Calc(where=[(a LIKE '(%')]) -&gt; b", ["Calc(where=[(a LIKE '(%')])", "b"]),
        ("Source: a &amp;copy &#92; &uuml;", ["Source: a &copy \\ ü"]),
    ],
)
def test_a_name_is_cut_outside_parentheses_only(description, names):
    assert [name for name, _ in operators(description)] == names


def test_names_are_fitted_to_the_tree_where_descriptions_differ_from_them():
    description = "reads<br/>in two lines<br/>:- first<br/>+- Map<br/>   +- last<br/>"
    assert operators(description, "[vertex-3]in -> (x, y, Map -> out)") == [
        ("in", None),
        ("x, y", 0),
        ("Map", 0),
        ("out", 2),
    ]


def test_a_name_that_does_not_fit_leaves_the_descriptions():
    assert operators("a<br/>+- b<br/>", "shortened...") == [("a", None), ("b", 0)]


def test_chained_sources_are_split_off_the_head():
    chain = parse_chain("Join [Source: a, b, Source: c] -> d", None)
    assert [operator.name for operator in chain.operators] == ["Join", "d"]
    assert [source.name for source in chain.sources] == ["Source: a, b", "Source: c"]


@pytest.mark.parametrize(
    "text",
    [
        "Scan(table=[[c, d, t]], hints=[[[OPTIONS options:{pin=hunter2, a={b}}]]])",
        "SELECT * FROM t /*+ `OPTIONS`('a' = 'b)', 'pin' = 'hunter2') */",
        "Source: jdbc:mysql://db/orders?user=ada&password=hunter2&ssl=true",
        "Sink: amqp://ada:hunter2@broker",
        "Source: s3://ada:a/hunter2@bucket/in",
        "Source: t WITH ('api-key' = 'hunter2')",
        'Source: sasl.jaas.config=Plain required password="hunter2 and more";',
    ],
)
def test_credentials_are_hidden(text):
    assert "hunter2" not in redacted(text)
    assert redacted(text)[:6] == text[:6]


@pytest.mark.parametrize(
    "text",
    [
        "Join(where=[(token = token0)], select=[password])",
        "Source: hdfs://node:8020/a@b",
        "options",
    ],
)
def test_other_text_is_kept(text):
    assert redacted(text) == text


@pytest.mark.parametrize("quote", ["", "'", '"', "`"])
@pytest.mark.parametrize("equals", ["=", " = ", "\t=\t"])
def test_a_key_is_hidden_however_its_name_is_quoted(quote, equals):
    assert "hunter2" not in redacted(f"Sink({quote}api_key{quote}{equals}'hunter2')")
