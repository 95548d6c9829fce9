"""Hiding credentials and connector options in a script before its lines are quoted."""

import ast
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate

from flinklint.analysis.kinds import syntax_tree
from flinklint.generator import options

Span = tuple[int, int]

_SECRET_WORD = r"pass(?:word|wd|phrase)?|pwd?|secret|token|credentials?|jaas|auth|authorization|dsn"
_SECRET_WORD += r"|(?:api|access|account|private|secret|license)[\W_]?key"
_CONNECTION_WORD = (
    r"ur[il]|user(?:name)?|hosts?|servers?|brokers?|endpoint|topics?|propert(?:y|ies)"
)
_SENSITIVE_NAME = rf"(?i)(?<![a-z])(?:{_SECRET_WORD}|{_CONNECTION_WORD})(?![a-z])|password|secret"
_HARMLESS_KEY = r"(?:table|pipeline|execution|python)\.(?!global-job)|.*parallelism"
_CONNECTOR_CALL = r"(?:set|with|add|for)_|[A-Z]\w*[a-z]|.*(?:connect|login|client)"
_HARMLESS_CALL = (
    r"set_(?:uid_hash|description|string|integer|boolean)|add_(?:source|sink|argument|insert\w*)"
    r"|set_\w*parallelism|\w+_columns|OutputTag|SlotSharingGroup|Row|\w+StateDescriptor"
)
_KEYED_CALLS = ("option", "set_property", "property")
_NAMING_CALLS = ("name", "uid", "set_description", "slot_sharing_group", "from_source", "print")

_SQL_OPTION = r"""\\?'(?P<key>[\w.#*{}-]{1,200})\\?'\s*=\s*\\?'(?P<value>(?:[^']|''){0,5000})"""
_IN_ANY_TEXT = (
    r"""(?:://|\bjdbc:)(?P<value>[^\s'"]+)""",
    rf"""(?i)(?:{_SECRET_WORD})\\?["']?\s?[=:]\s?\\?(["'])(?P<value>(?:(?!\1).)+)""",
    rf"""(?i)(?:{_SECRET_WORD})(?:=|: )(?P<value>[^\s'",;()]+)(?![^\s'",;()]*\()""",
)
_QUOTED = r"""(["'])(?P<value>(?:\\.|(?!\1).)*)\1?"""


def masked_text(text: str) -> str:
    return _masked(text, _spans_in_text(text))


def masked_python(text: str) -> str:
    tree = syntax_tree(text)
    if tree is None:  # nothing tells one string from another, so all are hidden
        spans: Iterable[Span] = (match.span("value") for match in re.finditer(_QUOTED, text))
    else:
        spans = _spans_of_strings(text, (part for node in ast.walk(tree) for part in _hidden(node)))
    return _masked(text, [*spans, *_spans_in_text(text)])


def _masked(text: str, spans: Iterable[Span]) -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = re.sub(r"[^\n]", "*", text[start:end])
    return "".join(characters)


def _spans_in_text(text: str) -> Iterator[Span]:
    for match in re.finditer(_SQL_OPTION, text):
        if not _is_harmless(match["key"]):
            yield match.span("value")
    for pattern in _IN_ANY_TEXT:
        yield from (match.span("value") for match in re.finditer(pattern, text))


def _is_harmless(key: str) -> bool:
    """An option that shapes the job, which a finding may well be about."""
    is_flinks = key in options.KNOWN or re.match(_HARMLESS_KEY, key)
    return bool(is_flinks) and not re.search(_SENSITIVE_NAME, key)


def _hidden(node: ast.AST) -> Iterator[ast.AST]:
    """The parts of a node whose strings are to be hidden."""
    for name, value in _named_values(node):
        if re.search(_SENSITIVE_NAME, name) or (
            re.match(r"[\w-]+\.\w", name) and not _is_harmless(name)
        ):
            yield value
    if isinstance(node, ast.Call):
        name, arguments = _name_of(node.func), [*node.args, *node.keywords]
        if name in _KEYED_CALLS:
            yield from () if node.args and _is_harmless(_name_of(node.args[0])) else arguments[1:]
        elif re.match(_CONNECTOR_CALL, name) and not re.fullmatch(_HARMLESS_CALL, name):
            yield from arguments
    yield from _put_into_options(node)


def _put_into_options(node: ast.AST) -> Iterator[ast.AST]:
    """What `+`, `%` or `format` puts between the quotes of a SQL option."""
    match node:
        case ast.BinOp(left=ast.BinOp(right=text) | text, right=value):
            if re.search(r"'\s*=\s*'(?:%|$)", _name_of(text)):
                yield value
        case ast.Call(func=ast.Attribute(value=text, attr="format")):
            if re.search(r"'\s*=\s*'{", _name_of(text)):
                yield from (*node.args, *node.keywords)


def _named_values(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    match node:
        case ast.keyword(arg=str(name), value=value):
            yield name, value
        case (
            ast.Assign(targets=[target, *_], value=value)
            | ast.AnnAssign(target=target, value=ast.expr() as value)
        ):
            yield from ((_name_of(name), value) for name in getattr(target, "elts", [target]))
        case ast.Dict(keys=keys, values=values):
            yield from zip(map(_name_of, keys), values, strict=True)
        case ast.Tuple(elts=[ast.Constant(value=str(key)), value]):
            yield key, value
        case ast.Call(args=[ast.Constant(value=str(key)), *rest], keywords=keywords) if (
            " " not in key
        ):
            yield from ((key, value) for value in (*rest, *keywords))
        case ast.arguments(posonlyargs=first, args=rest_, kwonlyargs=last):
            pairs = zip(
                reversed([*first, *rest_, *last]),
                reversed([*node.defaults, *node.kw_defaults]),
                strict=False,
            )
            yield from ((parameter.arg, default) for parameter, default in pairs if default)


def _name_of(node: ast.expr | None) -> str:
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.Constant(value=str(name)):
            return name
        case ast.Subscript(slice=key):
            return _name_of(key)
    return ""


def _spans_of_strings(text: str, parts: Iterable[ast.AST]) -> Iterator[Span]:
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]

    def offset(line: int, byte: int) -> int:
        source = lines[line - 1]
        return starts[line - 1] + (
            byte if source.isascii() else len(source.encode()[:byte].decode())
        )

    for node in _strings_in(parts):
        start = offset(node.lineno, node.col_offset)
        end = offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        if opening := re.match(r"""\w*('''|\"\"\"|'|")""", text[start:end]):
            yield start + opening.end(), end - len(opening[1])


def _strings_in(parts: Iterable[ast.AST]) -> Iterator[ast.expr]:
    """Leaves out the keys that say what is hidden, and functions, which are no settings."""
    pending, seen = list(parts), set[ast.AST]()
    while pending:
        node = pending.pop()
        if node in seen:
            continue
        seen.add(node)
        match node:
            case ast.Constant(value=str() | bytes()) | ast.JoinedStr():
                yield node
            case ast.Dict(values=values):
                pending += values
            case ast.Call(func=callee) if _name_of(callee) in ("getenv", "get"):
                pending += [*node.args[1:], *node.keywords]
            case ast.Call(func=callee) if _name_of(callee) in _NAMING_CALLS:
                pending.append(callee)
            case ast.Subscript() | ast.Lambda():
                pass
            case _:
                pending += ast.iter_child_nodes(node)
