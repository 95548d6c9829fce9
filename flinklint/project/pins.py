"""The Flink version that a project names in its requirements, images and manifests."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path

from flinklint.files import ProjectFiles
from flinklint.generator.versions import NEWEST, SUPPORTED, FlinkVersion
from flinklint.project.folders import Folders
from flinklint.project.layers import cluster_origin
from flinklint.provenance.origin import Setting
from flinklint.provenance.place import Place

_RELEASE = r"(?P<major>[12])[._](?P<minor>\d\d?)(?!\d)"
_PACKAGE = r"(?<![\w-])apache[-_]flink(?:[-_]libraries)?(?![\w-])"
_CLAUSE = r"(===?|~=|<=|>=|!=|[<>^~=]|)\s*(\d{1,3})(?:\.(\d{1,3}))?(?:\.(\d{1,3}|\*))?"

_REQUIREMENT = rf"{_PACKAGE}(?:\[\w*\])?(?:[\"']?\s*=\s*(?:{{\s*version\s*=\s*)?[\"'])?[ (]*"
_REQUIREMENT += r"(?P<clauses>[\d=<>~^!][\d=<>~^!.,* ]*)"
_LOCKED = rf"name = \"apache-flink\"\s+version = \"{_RELEASE}"
_PIPFILE_LOCKED = rf"\"apache-flink\": {{[^}}]*\"version\": \"=={_RELEASE}"
_IMAGE = rf"(?<![\w-])(?:py)?flink:(?:\$\{{\w+:?-)?{_RELEASE}"
_VARIABLE = rf"(?<!\w)(?:PY)?FLINK_VERSION[\"']?[ \t]*[=: ][ \t]*[\"']?{_RELEASE}"
_DOWNLOAD = rf"/flink-{_RELEASE}\.\d+-bin"
_MANIFEST = rf"flinkVersion:\s*[\"']?v{_RELEASE}"
_MAVEN = rf"<flink\.version>{_RELEASE}"

# File names with what to look for in them, the most binding first.
_SOURCES = (
    (("uv.lock", "poetry.lock", "pdm.lock", "pylock*.toml"), (_LOCKED,)),
    (("pipfile.lock",), (_PIPFILE_LOCKED,)),
    (("requirements.txt",), (_REQUIREMENT,)),
    (("*requirements*.txt", "*requirements*.in", "constraints*.txt"), (_REQUIREMENT,)),
    (("pyproject.toml", "pipfile", "setup.py", "setup.cfg"), (_REQUIREMENT,)),
    (("environment.y*ml",), (_REQUIREMENT,)),
    (("*dockerfile*", "containerfile*"), (_REQUIREMENT, _IMAGE, _VARIABLE, _DOWNLOAD)),
    (("*.yaml", "*.yml"), (_MANIFEST, _IMAGE, _VARIABLE)),
    (("pom.xml",), (_MAVEN,)),
)
_SUFFIXES = (".lock", ".toml", ".txt", ".in", ".cfg", ".yaml", ".yml", ".xml", "setup.py", "file")
# Where projects keep such files beside the folder of their jobs.
_SIDE_FOLDERS = frozenset(
    ("requirements", "docker", "flink", "pyflink", "deploy", "deployment", "deployments", "infra")
) | {"k8s", "kubernetes", "manifests"}


def pin_in(folder: Path, files: ProjectFiles) -> Setting[FlinkVersion] | None:
    """The version that the files of one folder name, else those of its deployment folders."""
    own, sides = _candidates(folder, files)
    nested = (path for side in sides for path in _candidates(side, files)[0])
    return next(_pins(own, files), None) or next(_pins(nested, files), None)


def _candidates(folder: Path, files: ProjectFiles) -> tuple[list[Path], list[Path]]:
    """The files that may hold a pin, and the folders that may hold such files."""
    try:
        entries = sorted(Folders(files).entries(str(folder)))
    except OSError:
        entries = []
    return (
        [folder / name for name, is_folder in entries if not is_folder and _may_pin(name.lower())],
        [folder / name for name, is_folder in entries if is_folder and name in _SIDE_FOLDERS],
    )


def _may_pin(name: str) -> bool:
    return name.endswith(_SUFFIXES) or name.startswith(("dockerfile", "containerfile"))


def _pins(paths: Iterable[Path], files: ProjectFiles) -> Iterator[Setting[FlinkVersion]]:
    texts = {path: text for path in paths if (text := _text_about_flink(path, files))}
    for names, patterns in _SOURCES:
        for path, text in texts.items():
            if any(fnmatch(_conventional_name(path), name) for name in names):
                yield from _pins_in_text(path, text, patterns)


def _conventional_name(path: Path) -> str:
    in_requirements = path.parent.name == "requirements"
    return f"requirements-{path.name}" if in_requirements else path.name.lower()


def _text_about_flink(path: Path, files: ProjectFiles) -> str:
    try:
        content = files.read(path)
    except OSError:
        return ""
    # `pip freeze > requirements.txt` writes UTF-16 in PowerShell; the names sought are ASCII.
    text = content.replace(b"\0", b"").decode("ascii", "ignore")
    return text if "flink" in text.lower().replace("flinklint", "") else ""


def _pins_in_text(
    path: Path, text: str, patterns: Iterable[str]
) -> Iterator[Setting[FlinkVersion]]:
    for pattern in patterns:
        for match in re.finditer(pattern, text, re.IGNORECASE):
            before = text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
            if "#" not in before and (version := _version_in(match)):
                place = Place.at(path, text.count("\n", 0, match.start()) + 1, len(before) + 1)
                yield Setting(version, cluster_origin(path.name, place))


def _version_in(match: re.Match[str]) -> FlinkVersion | None:
    if "clauses" not in match.re.groupindex:
        return FlinkVersion(int(match["major"]), int(match["minor"]))
    ceilings = [_ceiling(*clause) for clause in re.findall(_CLAUSE, match["clauses"])]
    return min(filter(None, ceilings), default=None)


def _ceiling(operator: str, major: str, minor: str, patch: str) -> FlinkVersion | None:
    """The newest release that a clause allows, which pip installs. None if it sets no bound."""
    if operator in (">", ">=", "!=") or not 1 <= int(major) <= NEWEST.major:
        return None
    named = FlinkVersion(int(major), int(minor or 0))
    if operator == "<" and patch in ("", "0"):
        if named.minor:
            return named._replace(minor=named.minor - 1)
        return max((release for release in SUPPORTED if release < named), default=None)
    if operator == "^" or (operator == "~=" and not patch) or (not minor and operator != "<="):
        return max(release for release in SUPPORTED if release.major == named.major)
    return named
