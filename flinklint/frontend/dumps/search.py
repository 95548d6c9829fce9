"""Finding the JSON in a file that may have a banner, a prompt or a whole log around it."""

import re
from collections.abc import Iterator

from flinklint.frontend.dumps.text import FileText
from flinklint.frontend.dumps.values import Document, MalformedJson, Value

# The decoder takes time in proportion to the file's size to report each fault.
MALFORMED_OBJECTS_PASSED = 200


def json_objects(text: FileText, telltale: re.Pattern[str]) -> Iterator[Value]:
    """The outermost JSON objects, in order.

    A malformed one is passed over as part of the log, unless `telltale` occurs in what could be
    read of it: then it is a damaged dump, and MalformedJson is raised.
    """
    opening = re.compile(r'\{\s*"')
    offset = passed = 0
    while match := opening.search(text.content, offset):
        try:
            document = Document(text, match.start())
        except MalformedJson as fault:
            passed += 1
            damaged = telltale.search(text.content, match.start(), fault.offset + 1)
            if damaged or passed > MALFORMED_OBJECTS_PASSED:
                raise
            offset = max(fault.offset, match.end())
        else:
            yield document.root
            offset = document.end
