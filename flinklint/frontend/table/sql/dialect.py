"""Flink's words and quotes, for sqlglot."""

from typing import ClassVar

from sqlglot import TokenType, tokens
from sqlglot.dialects.dialect import Dialect

# Any other word is a name, so that no other database's keyword gets in a column's way.
_RESERVED = """
    ALL,AND,ANY,AS,ASC,BETWEEN,CASE,CROSS,CUBE,DESC,DISTINCT,ELSE,END,ESCAPE,EXCEPT,EXISTS,FALSE,
    FETCH,FILTER,FIRST,FOR,FROM,FULL,GROUP BY,GROUPING SETS,HAVING,IN,INNER,INTERSECT,INTERVAL,IS,
    JOIN,LEFT,LIKE,LIMIT,NATURAL,NEXT,NOT,NULL,OFFSET,ON,OR,ORDER BY,OUTER,OVER,
    OVERLAPS,PARTITION BY,QUALIFY,RANGE,RIGHT,ROLLUP,ROW,ROWS,SELECT,SIMILAR TO,SOME,TABLE,THEN,
    TRUE,UNION,USING,VALUES,WHEN,WHERE,WINDOW,WITH,<=,>=,<>,!=,||,=>
"""


class Flink(Dialect):
    SUPPORTS_USER_DEFINED_TYPES = False

    class Tokenizer(tokens.Tokenizer):
        IDENTIFIERS: ClassVar = ["`"]
        STRING_ESCAPES: ClassVar = ["'"]
        COMMENTS: ClassVar = ["--", "//", ("/*", "*/")]
        NESTED_COMMENTS = False
        COMMANDS: ClassVar[set[TokenType]] = set()
        KEYWORDS: ClassVar = {
            word: tokens.Tokenizer.KEYWORDS[word] for word in map(str.strip, _RESERVED.split(","))
        }


FLINK = Flink()
