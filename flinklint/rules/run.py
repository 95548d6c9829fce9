"""Runs the rules on the jobs of one file."""

from collections.abc import Collection, Sequence

from flinklint.findings import Finding
from flinklint.generator.operators import Trait
from flinklint.job import Form, Job, JobFile
from flinklint.rules.registry import REPORT_THE_CRASH, RULES, Rule
from flinklint.rules.support.reach import having
from flinklint.rules.support.variants import per_cause
from flinklint.rules.support.wording import in_java

# A finding of the first rule is the cause of any of the others that point at its place.
_EXPLAINS = {
    "ineffective-setting": (
        "chain-break",
        "parallelism-mismatch",
        "slot-group-split",
        "missing-uid",
    ),
    "slot-group-split": ("chain-break",),
}


def findings_in(job_file: JobFile, selected: Collection[str]) -> list[Finding]:
    """What the selected rules find, in order of place, with variants merged and fixes proven."""
    findings = _unproven_findings(job_file, selected)
    if not any(finding.fix for finding in findings):
        return findings
    from flinklint.rules.support.proof import prove_fixes  # a clean job does not pay for it

    return prove_fixes(findings, job_file, lambda rebuilt: _unproven_findings(rebuilt, RULES))


def is_crash(finding: Finding) -> bool:
    """Whether the finding stands for a rule that failed, rather than for a fault in the job."""
    return finding.remedy == REPORT_THE_CRASH


def _unproven_findings(job_file: JobFile, selected: Collection[str]) -> list[Finding]:
    rules = [rule for rule in RULES.values() if rule.on_graphs and rule.name in selected]
    findings = per_cause(job_file, lambda job: _check(job, rules))
    findings += (finding for rule in rules for finding in rule.check_file(job_file))
    return sorted(findings, key=lambda finding: (finding.primary.place, finding.rule))


def _check(job: Job, rules: Sequence[Rule]) -> list[Finding]:
    findings = [finding for rule in rules for finding in rule.check(job)]
    explained = {
        (rule, finding.primary.place)
        for finding in findings
        for rule in _EXPLAINS.get(finding.rule, ())
    }
    findings = [
        finding
        for finding in findings
        if not any((finding.rule, label.place) in explained for label in finding.labels)
    ]
    return findings if job.form is Form.SCRIPT else _without_script(job, findings)


def _without_script(job: Job, findings: list[Finding]) -> list[Finding]:
    """There are no calls to edit, and the job's author most likely writes Java."""
    java = not having(Trait.PYTHON, job.graph.stream_graph.nodes)
    return [
        each._replace(fix=None, remedy=in_java(each.remedy) if java else each.remedy)
        for each in findings
    ]
