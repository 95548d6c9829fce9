"""The whole of `flinklint check`, short of printing."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from flinklint.analysis.faults import Fault
from flinklint.analysis.filtering import Sieve
from flinklint.analysis.inputs import Examined, examine
from flinklint.analysis.policy import Policy
from flinklint.analysis.results import Hidden, JobSummary, Release, Report, releases_of, summaries
from flinklint.analysis.survey import Request, Survey, surveys
from flinklint.analysis.workers import Examiner
from flinklint.analysis.workspace import Workspace
from flinklint.findings import Finding, Level
from flinklint.job import JobFile
from flinklint.project.project import Project
from flinklint.project.root import real_path
from flinklint.project.settings import Settings
from flinklint.rules.registry import RULES
from flinklint.rules.run import findings_in, is_crash


class _Checked(NamedTuple):
    """All that is kept of a file once its graphs are dropped."""

    findings: Sequence[Finding]
    crashes: Sequence[Finding]
    jobs: Sequence[JobSummary]
    releases: Sequence[Release]
    rules_run: frozenset[str]  # on the whole file: none where a job could not be built


def run_check(
    request: Request,
    workspace: Workspace,
    policy: Policy,
    workers: int = 1,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Raises UsageError for a missing path, bad settings or a bad baseline."""
    examine_one = partial(examine, workspace=workspace, digest=partial(_check_file, policy))
    parts = surveys(request, workspace, Examiner(examine_one, workers, progress))
    settings = _run_settings(request, workspace)
    sieve = Sieve(workspace, policy)
    examined = [item for survey in parts for item in _sift(survey, sieve)]
    checked = [item.result for item in examined if item.result]
    report = Report(
        sieve.findings,
        [job for file in checked for job in file.jobs],
        [item.input.path for item in examined],
        Hidden(sieve.suppressed, sieve.ignored),
        _faults(examined),
        policy.fail_on or settings.fail_on or Level.WARNING,
        list(dict.fromkeys(release for file in checked for release in file.releases)),
    )
    baseline = policy.baseline or settings.baseline
    if baseline and policy.use_baseline:
        from flinklint.analysis.baseline import without_baseline

        return without_baseline(report, baseline, workspace)
    return report


def _run_settings(request: Request, workspace: Workspace) -> Settings:
    """What holds for a run as a whole comes from the settings nearest to its first path."""
    first = real_path(next(iter(request.paths), "."))
    project = workspace.project_for(first)
    return project.settings_in(first if project.files.is_dir(first) else first.parent)


def _check_file(policy: Policy, job_file: JobFile, project: Project) -> _Checked:
    rules = policy.rules_to_run(project.settings_for(job_file.path))
    findings = findings_in(job_file, rules)
    crashes = list(filter(is_crash, findings))
    is_whole = not (job_file.failures or job_file.rejections or crashes)
    return _Checked(
        [finding for finding in findings if not is_crash(finding)],
        crashes,
        summaries(job_file),
        releases_of(job_file, project),
        frozenset(name for name in rules if is_whole and RULES[name].on_graphs),
    )


def _faults(examined: Sequence[Examined[_Checked]]) -> list[Fault]:
    """A rule that crashes is named once, with the first job that it crashed on."""
    by_rule: dict[str, Fault] = {}
    for item in examined:
        for crash in item.result.crashes if item.result else ():
            by_rule.setdefault(crash.rule, Fault(item.input.path, crash.message, crash.rule))
    by_file = [Fault(item.input.path, item.fault) for item in examined if item.fault]
    return [*by_file, *by_rule.values()]


def _sift(survey: Survey[_Checked], sieve: Sieve) -> list[Examined[_Checked]]:
    examined = survey.run()
    for item in examined:
        path = item.input.path
        if item.problem:
            from flinklint.rules.unreadable_input import finding

            sieve.add([finding(item.problem)._replace(jobs=(path,))], path, survey.project)
        if item.result:
            sieve.add(item.result.findings, path, survey.project)
        rules = item.result.rules_run if item.result else frozenset()
        sieve.comments.note_rules_run({path, *item.dependencies}, rules)
    for complaint in sieve.comments.complaints(survey.saw_every_user_of):
        sieve.add([complaint], complaint.primary.place.path, survey.project)
    return examined
