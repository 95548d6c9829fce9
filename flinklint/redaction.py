"""Keeping credentials out of names, descriptions and locations."""

import re

HIDDEN = "******"

# Each keeps its first group and hides the rest.
_SECRETS = (
    # A SQL OPTIONS hint, as the planner describes it and as a query spells it.
    r"(\boptions:\{)(?s:.*?)(?=\}\]|\Z)",
    r"(?i:(\bOPTIONS`?\s*\()(?=\s*')(?s:.*?)(?=\)\s*(?:\*/|,\s*`?\w+`?\s*\()|\Z))",
    # A password in a URL. It may hold slashes, as S3 keys do, unless it looks like a port.
    r"(://[^\s:/@]{0,200}:)(?!\d{1,5}/)\S{1,200}(?=@)",
    r"(\b(?:https?|s3[ap]?|gs|abfss?|wasbs?|oss)://[^\s?'\"]{1,2000}\?)[^\s;,'\")\]]+",
    r"(?i:((?:passw(?:or)?d|pwd|secret|token|(?:api|access|secret|private)[-_.]?key)['\"`]?"
    r"(?:=|\s?=\s?(?=['\"])))(?:'[^'\n]*'|\"[^\"\n]*\"|[^\s,;&)\[\]}]+))",
)
# Any match holds one of these, so most names are spared the patterns.
_SIGNS = ("options", "://", "passw", "pwd", "secret", "token", *(f"key{end}" for end in "='\"` \t"))


def redacted(text: str) -> str:
    """`text` without connector options, and without what looks like a password."""
    lowered = text.lower()
    if any(sign in lowered for sign in _SIGNS):
        for pattern in _SECRETS:
            text = re.sub(pattern, rf"\1{HIDDEN}", text)
    return text
