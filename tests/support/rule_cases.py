"""Snippets that state their own findings in `# expect: LEVEL RULE` comments."""

import re

from conformance.claims.clauses import CLUSTER, script_of, settings_of
from flinklint.files import ProjectFiles
from flinklint.frontend.script import read_script
from flinklint.provenance.origin import Setting
from flinklint.rules.registry import RULES
from flinklint.rules.run import findings_in
from tests.support.scripts import deployment


def read_snippet(snippet, folder):
    settings = CLUSTER | settings_of(snippet)
    slots = settings.pop("slots", None)
    deployed = deployment(**settings)._replace(slots=slots and Setting(int(slots)))
    path = folder / "job.py"
    path.write_text(script_of(snippet), encoding="utf-8")
    return read_script(path, ProjectFiles(folder), deployed)


def check_snippet(snippet, folder):
    return findings_in(read_snippet(snippet, folder), RULES)


def mismatches(text, findings):
    """The comments that no finding labels, and the findings that no comment expects."""
    left, missing = list(findings), []
    for number, line in enumerate(text.split("\n"), 1):
        for expected in re.findall(r"# expect: (\w+ [a-z-]+)", line):
            matching = (
                finding
                for finding in left
                if f"{finding.level} {finding.rule}" == expected
                and any(label.place.line == number for label in finding.labels)
            )
            if match := next(matching, None):
                left.remove(match)
            else:
                missing.append(f"missing {expected}: {line}")
    return missing + [f"unexpected {each.level} {each.rule}: {each.message}" for each in left]
