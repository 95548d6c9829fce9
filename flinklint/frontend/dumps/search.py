"""Finding the JSON in a file that may have a banner, a prompt or a whole log around it."""

import ast
import re
import warnings
from collections.abc import Iterator

from flinklint.frontend.dumps.text import FileText, QuotedText
from flinklint.frontend.dumps.values import Document, MalformedJson, Value

# The decoder takes time in proportion to the file's size to report each fault.
MALFORMED_OBJECTS_PASSED = 500
LEAD = 2**14  # characters: how far into a dump its first telling key may be
_DUMP_KEY = r'"(?:nodes|edges|plan|jid|archive|flinkVersion)"\s*:'
_RELEVANT_KEY = _DUMP_KEY + r'|"(?:errors|jobs|pact)"\s*:'
_QUOTED_PLANS = {
    '"': r'\{(?:\\[rn]| )*+\\"nodes\\"(?:\\.|[^"\\\n])*+',
    "'": r"""\{(?:\\[rn])++ *"nodes"(?:\\.|[^'\\\n])*+""",
}


def json_objects(text: FileText) -> Iterator[Value | MalformedJson]:
    """The outermost JSON objects in order, and the faults of those that belong to the log.

    Raises MalformedJson for one that begins as a dump does.
    """
    _blank_line_prefixes(text)
    _blank_indentation(text)
    opening, relevant_key = re.compile(r'\{\s*(?:"|\Z)'), re.compile(_RELEVANT_KEY)
    offset = passed = 0
    next_key = -1
    while match := opening.search(text.content, offset):
        if next_key < match.start():
            key = relevant_key.search(text.content, match.start())
            if key is None and offset:
                return
            next_key = key.start() if key else len(text.content)
        if offset and match.start() < next_key - LEAD:
            offset = next_key - LEAD  # the payloads that a log quotes are not worth decoding
            continue
        try:
            document = Document(text, match.start())
        except MalformedJson as fault:
            passed += 1
            damaged = re.compile(_DUMP_KEY).search(text.content, match.start(), fault.offset + 1)
            if damaged or passed > MALFORMED_OBJECTS_PASSED:
                raise
            yield fault
            offset = max(fault.offset, match.end())
        else:
            yield document.root
            offset = document.end


def quoted_plans(text: FileText) -> Iterator[Value]:
    """Plans inside a string, as a log in JSON holds one or Python's prompt echoes it."""
    for quote, pattern in _QUOTED_PLANS.items():
        for match in re.finditer(pattern, text.content):
            try:
                with warnings.catch_warnings(action="ignore"):
                    content = ast.literal_eval(quote + match[0] + quote)
            except (SyntaxError, ValueError):
                continue
            yield Document(QuotedText(content, text, match.start() - 1, match.end()), 0).root


def _blank_line_prefixes(text: FileText) -> None:
    """Blank out the time or container name that a log has put before each line of a plan."""
    pieces: list[str] = []
    offset = 0
    for plan in re.finditer(r'\{\r?\n(.{1,200})  "nodes" : \[', text.content):
        if plan[1].isspace() or plan.start() < offset:
            continue
        width = len(plan[1])
        last_line = re.compile(rf"\n.{{{width}}}\}}|\Z").search(text.content, plan.end())
        end = last_line.end() if last_line else plan.end()
        lines = text.content[plan.start() : end]
        blanked = re.sub(rf"\n.{{{width}}}", "\n" + " " * width, lines)
        pieces += (text.content[offset : plan.start()], blanked)
        offset = end
    text.content = "".join((*pieces, text.content[offset:]))


def _blank_indentation(text: FileText) -> None:
    """A plan copied from a web page is indented with no-break spaces."""
    if "\xa0" in text.content:
        text.content = re.sub(r"(?m)^[ \xa0]+", lambda indent: " " * len(indent[0]), text.content)
