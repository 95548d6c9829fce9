"""`--fix`: the edits that findings carry, and the removal of unused suppressions."""

import functools

from flinklint.analysis.policy import Policy
from flinklint.analysis.survey import Request
from flinklint.analysis.workspace import Workspace
from flinklint.edits import CallEdit
from flinklint.findings import Finding
from flinklint.fixes.comments import unused_suppression_removed
from flinklint.fixes.rounds import Fixed, ScriptAt, edit_until_settled
from flinklint.fixes.script_text import Splice
from flinklint.fixes.trial import Change, Unsafe
from flinklint.rules import unused_suppression


def fix(request: Request, workspace: Workspace, policy: Policy, *, unsafe: bool = False) -> Fixed:
    """Without `unsafe`, no edit changes what a job computes or where it looks for its state."""
    return edit_until_settled(request, workspace, policy, functools.partial(_plan, unsafe))


def _plan(unsafe: bool, finding: Finding, script_at: ScriptAt) -> Change | None:
    if finding.rule == unused_suppression.NAME:
        place = finding.primary.place
        splices = unused_suppression_removed(place, script_at(place.path))
        return Change(tuple(splices), (finding,), guarded=False) if splices else None
    if finding.fix is None or not finding.fix.edits:
        return None
    if not unsafe and (finding.fix.changes_results or finding.fix.moved_state):
        raise Unsafe
    return Change(_splices(finding.fix.edits, script_at), (finding,), guarded=not unsafe)


@functools.lru_cache(maxsize=1)  # the findings of one job often share a long fix
def _splices(edits: tuple[CallEdit, ...], script_at: ScriptAt) -> tuple[Splice, ...]:
    from flinklint.fixes.call_edits import splices_for  # libcst is slow to import

    return tuple(splices_for(edits, script_at))
