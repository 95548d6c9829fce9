"""Runs the rules on the jobs of one file."""

from collections.abc import Collection, Iterator, Sequence

from flinklint.findings import Finding, Level
from flinklint.generator.operators import Trait
from flinklint.job import Form, Job, JobFile
from flinklint.provenance.place import Place
from flinklint.rules import incomplete_analysis, job_rejected
from flinklint.rules.evidence import report
from flinklint.rules.reach import having
from flinklint.rules.registry import RULES, Rule
from flinklint.rules.variants import Variant, merge_variants
from flinklint.rules.wording import in_java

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
_REPORT_THE_CRASH = "That is a fault in flinklint: please report it."


def findings_in(job_file: JobFile, selected: Collection[str]) -> list[Finding]:
    """What the selected rules find, in order of place, with variants merged and fixes proven."""
    findings = _unproven_findings(job_file, selected)
    if not any(finding.fix for finding in findings):
        return findings
    from flinklint.rules.proof import prove_fixes  # a clean job does not pay for it

    return prove_fixes(findings, job_file, lambda rebuilt: _unproven_findings(rebuilt, RULES))


def is_crash(finding: Finding) -> bool:
    """Whether the finding stands for a rule that failed, rather than for a fault in the job."""
    return finding.remedy == _REPORT_THE_CRASH


def _unproven_findings(job_file: JobFile, selected: Collection[str]) -> list[Finding]:
    rules = [rule for rule in RULES.values() if rule.on_graphs and rule.name in selected]
    built = [(Variant(job.conditions, job.position), _check(job, rules)) for job in job_file.jobs]
    findings = merge_variants(built)
    if job_rejected.NAME in selected:
        rejected = [
            (Variant(conditions), [job_rejected.finding(error, job_file.path)])
            for error, conditions in job_file.rejections
        ]
        findings += merge_variants([*rejected, *((variant, []) for variant, _ in built)])
    if incomplete_analysis.NAME in selected:
        findings += incomplete_analysis.findings(
            job_file.failures, Level.WARNING, Place.at(job_file.path)
        )
    return sorted(findings, key=lambda finding: (finding.primary.place, finding.rule))


def _check(job: Job, rules: Sequence[Rule]) -> list[Finding]:
    findings = [finding for rule in rules for finding in _guarded(rule, job)]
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


def _guarded(rule: Rule, job: Job) -> Iterator[Finding]:
    try:
        yield from rule.check(job)
    except Exception as error:  # one faulty rule must not hide what the others find
        yield report(
            job,
            rule.name,
            Level.ERROR,
            f"This rule failed with `{type(error).__name__}`, so the job is not checked for it.",
            (),
            remedy=_REPORT_THE_CRASH,
        )
