"""`--add-ignores`: a suppression comment for each of today's findings."""

from flinklint.analysis.kinds import Kind, kind_of
from flinklint.analysis.policy import Policy
from flinklint.analysis.survey import Request
from flinklint.analysis.workspace import Workspace
from flinklint.findings import Finding
from flinklint.fixes.comments import suppression_added
from flinklint.fixes.rounds import Fixed, ScriptAt, edit_until_settled
from flinklint.fixes.script_text import CannotEdit
from flinklint.fixes.trial import Change
from flinklint.rules import unreadable_input, unused_suppression

_NOT_TO_BE_SILENCED = (unreadable_input.NAME, unused_suppression.NAME)


def add_ignores(request: Request, workspace: Workspace, policy: Policy) -> Fixed:
    def plan(finding: Finding, script_at: ScriptAt) -> Change | None:
        if finding.rule in _NOT_TO_BE_SILENCED:
            return None
        path = finding.primary.place.path
        if kind_of(path, workspace.project_for(path).files) is Kind.OTHER:
            raise CannotEdit("Only scripts take comments. Use `ignore` in the settings.")
        return Change((suppression_added(finding, script_at(path)),), (finding,), guarded=False)

    return edit_until_settled(request, workspace, policy, plan)
