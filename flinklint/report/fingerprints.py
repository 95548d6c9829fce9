"""A name for each finding that lasts from one commit to the next, for code hosts to track it by."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence

from flinklint.analysis.identity import Identities, Identity
from flinklint.analysis.workspace import Workspace
from flinklint.findings import Finding


def fingerprints(findings: Sequence[Finding], workspace: Workspace) -> Iterator[str]:
    """Distinct ones: findings on code that reads the same are numbered in order."""
    seen = Counter[Identity]()
    for identity in map(Identities(workspace).of, findings):
        seen[identity] += 1
        text = "\0".join([*identity, str(seen[identity])])
        yield hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:32]
