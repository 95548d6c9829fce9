"""Which string literals of a script may be credentials or connector options."""

import ast
import re
from collections.abc import Iterator

from flinklint.generator import options

SECRET_WORD = (
    r"pass(?:word|wd|phrase)?|pwd?|secret|token|credentials?|jaas|auth|authorization|dsn"
    r"|(?:api|access|account|private|secret|license)[\W_]?key"
)
_CONNECTION_WORD = r"ur[il]|user(?:name)?|hosts?|servers?|brokers?|endpoint|topics?|properties"
_SENSITIVE_NAME = rf"(?i)(?<![a-z])(?:{SECRET_WORD}|{_CONNECTION_WORD})(?![a-z])|password|secret"
_DOTTED_KEY = r"[\w-]+\.\w"
_SHAPING_KEY = r"(?:table|pipeline|execution|python)\.(?!global-job)|.*parallelism"

# Builder methods, constructors and clients, but for those that take only names.
_CONNECTOR_CALL = r"(?:set|with|add|for)_|[A-Z]\w*[a-z]|.*(?:connect|login|client)"
_HARMLESS_CALL = (
    r"set_(?:uid_hash|description|string|integer|boolean)|add_(?:source|sink|argument|insert\w*)"
    r"|set_\w*parallelism|\w+_columns|OutputTag|SlotSharingGroup|Row|\w+StateDescriptor"
)
_OPTION_CALLS = ("option", "set_property", "property")
_LOOKUP_CALLS = ("getenv", "get")
_NAMING_CALLS = ("name", "uid", "set_description", "slot_sharing_group", "from_source", "print")


def shapes_the_job(key: str) -> bool:
    """Whether an option is Flink's own, and one that a finding may well be about."""
    is_flinks = key in options.KNOWN or re.match(_SHAPING_KEY, key)
    return bool(is_flinks) and not re.search(_SENSITIVE_NAME, key)


def secret_strings(tree: ast.AST) -> Iterator[ast.expr]:
    """The strings within every sensitive part, but for keys, operator names and functions."""
    pending = [part for node in ast.walk(tree) for part in _sensitive_parts(node)]
    seen = set[ast.AST]()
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
            case ast.Call(func=callee) if _name_of(callee) in _LOOKUP_CALLS:
                pending += [*node.args[1:], *node.keywords]
            case ast.Call(func=callee) if _name_of(callee) in _NAMING_CALLS:
                pending.append(callee)
            case ast.Subscript() | ast.Lambda():
                pass
            case _:
                pending += ast.iter_child_nodes(node)


def _sensitive_parts(node: ast.AST) -> Iterator[ast.AST]:
    yield from (value for name, value in _named_values(node) if _is_sensitive(name))
    yield from _put_into_sql_options(node)
    if isinstance(node, ast.Call):
        yield from _given_to_connectors(node)


def _is_sensitive(name: str) -> bool:
    is_option = re.match(_DOTTED_KEY, name) and not shapes_the_job(name)
    return bool(is_option or re.search(_SENSITIVE_NAME, name))


def _given_to_connectors(call: ast.Call) -> list[ast.AST]:
    name, arguments = _name_of(call.func), list[ast.AST]([*call.args, *call.keywords])
    if name in _OPTION_CALLS and call.args:
        return [] if shapes_the_job(_name_of(call.args[0])) else arguments[1:]
    is_connector = re.match(_CONNECTOR_CALL, name) and not re.fullmatch(_HARMLESS_CALL, name)
    return arguments if is_connector else []


def _put_into_sql_options(node: ast.AST) -> Iterator[ast.AST]:
    """What `+`, `%` or `format` puts between the quotes of an option."""
    match node:
        case ast.BinOp(left=ast.BinOp(right=text) | text, right=value):
            if re.search(r"'\s*=\s*'(?:%|$)", _name_of(text)):
                yield value
        case ast.Call(func=ast.Attribute(value=text, attr="format")):
            if re.search(r"'\s*=\s*'{", _name_of(text)):
                yield from (*node.args, *node.keywords)


def _named_values(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    """Each value that the node gives a name or a key to."""
    match node:
        case ast.keyword(arg=str(name), value=value) | ast.Tuple([ast.Constant(str(name)), value]):
            yield name, value
        case ast.Assign([target, *_], value) | ast.AnnAssign(target, _, ast.expr() as value):
            yield from ((_name_of(name), value) for name in getattr(target, "elts", [target]))
        case ast.Dict(keys, values):
            yield from zip(map(_name_of, keys), values, strict=True)
        case ast.Call(_, [ast.Constant(str(key)), *rest], keywords) if " " not in key:
            yield from ((key, value) for value in (*rest, *keywords))
        case ast.Compare(left, _, others):
            named = left.args[0] if isinstance(left, ast.Call) and left.args else left
            yield from ((_name_of(named), value) for value in others)
        case ast.arguments():
            parameters = [*node.posonlyargs, *node.args, *node.kwonlyargs]
            defaults = [*node.defaults, *node.kw_defaults]
            pairs = zip(reversed(parameters), reversed(defaults), strict=False)
            yield from ((parameter.arg, default) for parameter, default in pairs if default)


def _name_of(node: ast.expr | None) -> str:
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.Constant(value=str(name)):
            return name
        case ast.Subscript(slice=key):
            return _name_of(key)
    return ""
