"""SARIF 2.1.0, as GitHub code scanning takes it."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

import attrs
import sarif_om as om

from flinklint import __version__
from flinklint.analysis.workspace import Workspace
from flinklint.findings import Finding, Label
from flinklint.provenance.place import Place
from flinklint.report.fingerprints import fingerprints
from flinklint.report.prose import paragraph
from flinklint.report.terminal import printable, shortened
from flinklint.rules.registry import RULES, Rule

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
# GitHub's limits
MOST_RESULTS = 25_000
_MOST_RELATED = 100
_LONGEST_DESCRIPTION = 1024


def render_sarif(findings: Sequence[Finding], workspace: Workspace, successful: bool = True) -> str:
    """`successful` is false only where flinklint itself failed, not where it found something."""
    named = list(zip(findings, fingerprints(findings, workspace), strict=True))
    notifications = None
    if len(named) > MOST_RESULTS:
        text = f"Only the {MOST_RESULTS} most severe of {len(named)} findings are listed."
        notifications = [om.Notification(message=om.Message(text=text), level="warning")]
        named = sorted(named, key=lambda pair: -pair[0].level)[:MOST_RESULTS]
    driver = om.ToolComponent(
        name="flinklint",
        version=__version__,
        semantic_version=__version__,
        rules=[_descriptor(rule) for rule in RULES.values()],
    )
    results = _Results(workspace)
    run = om.Run(
        tool=om.Tool(driver=driver),
        column_kind="unicodeCodePoints",
        invocations=[
            om.Invocation(
                execution_successful=successful, tool_execution_notifications=notifications
            )
        ],
        results=[results.of(finding, fingerprint) for finding, fingerprint in named],
    )
    log = om.SarifLog(schema_uri=_SCHEMA, version="2.1.0", runs=[run])
    return json.dumps(log, default=_properties, indent=2)


def _properties(value: attrs.AttrsInstance) -> dict[str, object]:
    """What was set, under SARIF's names. `level` is written even where it is the default."""
    return {
        field.metadata["schema_property_name"]: item
        for field in attrs.fields(type(value))
        if (item := getattr(value, field.name)) is not None
        and (field.name == "level" or item != _default(field))
    }


def _default(field: "attrs.Attribute[object]") -> object:
    factory = getattr(field.default, "factory", None)
    return factory() if factory else field.default


def _descriptor(rule: Rule) -> om.ReportingDescriptor:
    manual = rule.manual
    return om.ReportingDescriptor(
        id=rule.name,
        name=rule.name.title().replace("-", ""),
        short_description=om.MultiformatMessageString(text=manual.summary),
        full_description=om.MultiformatMessageString(
            text=shortened(manual.description, _LONGEST_DESCRIPTION)
        ),
        help=om.MultiformatMessageString(text=manual.markdown, markdown=manual.markdown),
        default_configuration=om.ReportingConfiguration(level=str(rule.level)),
        properties={"tags": ["flink", rule.topic.name.lower()]},
    )


class _Results:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._uris: dict[Path, str] = {}
        self._rule_indexes = {name: index for index, name in enumerate(RULES)}

    def of(self, finding: Finding, fingerprint: str) -> om.Result:
        related = list(enumerate(finding.related[:_MOST_RELATED], 1))
        # GitHub shows a related location only where the message links to it.
        links = [f"[{_link_text(label)}]({number})" for number, label in related]
        text = "\n".join([_plain(paragraph(finding)), *links])
        return om.Result(
            rule_id=finding.rule,
            rule_index=self._rule_indexes[finding.rule],
            level=str(finding.level),
            message=om.Message(text=text),
            locations=[self._location(finding.primary)],
            related_locations=[self._location(label, number) for number, label in related] or None,
            code_flows=[self._code_flow(finding)] if finding.stack else None,
            partial_fingerprints={"flinklint/v1": fingerprint},
        )

    def _code_flow(self, finding: Finding) -> om.CodeFlow:
        calls = [Label(place, "called here") for place in finding.stack]
        steps = [
            om.ThreadFlowLocation(location=self._location(label), nesting_level=depth)
            for depth, label in enumerate([*calls, finding.primary])
        ]
        return om.CodeFlow(thread_flows=[om.ThreadFlow(locations=steps)])

    def _location(self, label: Label, number: int | None = None) -> om.Location:
        place = label.place
        physical = om.PhysicalLocation(
            artifact_location=om.ArtifactLocation(uri=self._uri(place.path)), region=_region(place)
        )
        message = om.Message(text=_plain(label.text)) if label.text else None
        return om.Location(id=number, physical_location=physical, message=message)

    def _uri(self, path: Path) -> str:
        if path not in self._uris:
            name = self._workspace.repository_path(path)
            self._uris[path] = (
                path.as_uri() if Path(name).is_absolute() else quote(os.fsencode(name))
            )
        return self._uris[path]


def _region(place: Place) -> om.Region:
    return om.Region(
        start_line=place.line,
        start_column=place.column,
        end_line=place.end_line,
        end_column=place.end_column,
    )


def _plain(text: str) -> str:
    """Braces would be placeholders, and `](` would close a link."""
    return re.sub(r"[{}]", r"\g<0>\g<0>", printable(text)).replace("](", r"\](")


def _link_text(label: Label) -> str:
    text = printable(label.text) or f"line {label.place.line}"
    return re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", text))
