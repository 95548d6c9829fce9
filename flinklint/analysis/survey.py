"""From the paths that were named to the jobs that they hold or bear on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from flinklint.analysis.import_index import ImportIndex
from flinklint.analysis.importers import Importers
from flinklint.analysis.inputs import Approach, Examined, Input, Role, unreadable
from flinklint.analysis.kinds import Kind, kind_of, script_text
from flinklint.analysis.workspace import Workspace
from flinklint.errors import UsageError, cannot_read
from flinklint.project.project import Project
from flinklint.project.root import real_path

T = TypeVar("T")


class Request(NamedTuple):
    """What to look at. A hook passes on whatever changed, and sets the first two flags."""

    paths: Sequence[Path]
    force_exclude: bool = False  # `exclude` in the settings holds for named paths too
    skip_unrelated: bool = False  # a named file that has nothing to do with Flink is no error
    closed: bool = False  # every job that uses one of the paths is among them, so none is sought


class Survey(Generic[T]):
    """The jobs for some paths of one project. `examine` reads files, in the order given."""

    def __init__(
        self,
        index: ImportIndex,
        request: Request,
        examine: Callable[[Sequence[Input]], Iterable[Examined[T]]],
    ) -> None:
        self.project = index.discovery.project
        self._request = request
        self._examine = examine
        self._discovery = index.discovery
        self._importers = Importers(index)
        self._examined: dict[Path, Examined[T]] = {}
        self._followed = set[Path]()  # the files whose users were all examined
        paths = request.paths
        if request.force_exclude:
            paths = [path for path in paths if not self._discovery.is_excluded(path)]
        self._folders = {path for path in paths if self.project.files.is_dir(path)}
        self._named = {
            path: kind_of(path, self.project.files) for path in paths if path not in self._folders
        }

    def run(self) -> list[Examined[T]]:
        """Everything that holds a job or could not be read, by path."""
        self._take(self._inputs({*self._found_in_folders(), *self._possible_named_jobs()}))
        helpers = [path for path in self._named if self._role(path) in (Role.NONE, Role.FRAGMENT)]
        self._take_users_of({*helpers, *self._changed_jobs(), *self._modules_in_jobless_folders()})
        used = self._used_files()
        self._take([item for path in helpers if path not in used for item in self._alone(path)])
        return [
            examined
            for path, examined in sorted(self._examined.items())
            if examined.role is not Role.NONE
            and not (examined.role is Role.FRAGMENT and path in used)
        ]

    def saw_every_user_of(self, path: Path) -> bool:
        """A job can have users too: other jobs may import its functions."""
        if path in self._followed or (path in self._examined and path.suffix != ".py"):
            return True
        if path not in self._examined and self._folders.isdisjoint(path.parents):
            return False
        return all(Path(user) in self._examined for user in self._importers.possible_users([path]))

    def _role(self, path: Path) -> Role:
        return self._examined[path].role if path in self._examined else Role.NONE

    def _inputs(self, paths: Iterable[Path]) -> list[Input]:
        return [Input(path, self.project.files.root) for path in sorted(paths)]

    def _take(self, inputs: Sequence[Input]) -> None:
        self._examined |= {examined.input.path: examined for examined in self._examine(inputs)}

    def _found_in_folders(self) -> Iterator[Path]:
        listings = [self._discovery.under(folder) for folder in sorted(self._folders)]
        for listing in listings:
            for item in self._inputs(map(Path, listing.unreadable)):
                error = cannot_read(item.path, listing.unreadable[str(item.path)], "folder")
                self._examined[item.path] = unreadable(item, error)
        scripts = self._importers.possible_jobs(
            [path for part in listings for path in part.scripts]
        )
        for path in (*scripts, *(path for listing in listings for path in listing.dumps)):
            if not self._discovery.is_ignored(path):
                yield real_path(path)

    def _possible_named_jobs(self) -> Iterator[Path]:
        scripts = [str(path) for path, kind in self._named.items() if kind is Kind.PYTHON]
        yield from map(Path, self._importers.possible_jobs(scripts))
        yield from (path for path, kind in self._named.items() if kind is Kind.OTHER)

    def _changed_jobs(self) -> list[Path]:
        """A job that the user names is checked alone, but a change to it bears on its importers."""
        scripts = [path for path, kind in self._named.items() if kind is Kind.PYTHON]
        return scripts if self._request.skip_unrelated else []

    def _modules_in_jobless_folders(self) -> Iterator[Path]:
        """A folder of helpers stands for its jobs too, unless it is no part of the project."""
        root = self.project.files.root
        entries = [path for path in self._examined if self._role(path) is Role.ENTRY]
        for folder in self._folders - {root}:
            is_jobless = not any(path.is_relative_to(folder) for path in entries)
            if is_jobless and self._importers.has_jobs():
                own = set(self._discovery.under(root).scripts)
                yield from map(Path, own.intersection(self._discovery.under(folder).scripts))

    def _take_users_of(self, helpers: set[Path]) -> None:
        self._followed |= helpers
        if not helpers or self._request.closed:
            return
        possible = set(map(real_path, self._importers.possible_users(helpers)))
        for examined in self._examine(self._inputs(possible - self._examined.keys())):
            if examined.role is Role.FAULT or not helpers.isdisjoint(self._files_of(examined)):
                self._examined[examined.input.path] = examined

    def _files_of(self, examined: Examined[T]) -> set[Path]:
        if examined.role is Role.NONE:
            return set()
        return self.project.deployment_files(examined.input.path) | examined.dependencies

    def _used_files(self) -> set[Path]:
        """The files that some other job imports or reads. Of two that use each other, neither."""
        return {
            file
            for path, examined in self._examined.items()
            for file in self._files_of(examined)
            if examined.role is Role.ENTRY
            or file not in self._examined
            or path not in self._examined[file].dependencies
            if file != path
        }

    def _alone(self, path: Path) -> Iterator[Input]:
        """How to read a named file that is no entry point, and that no job uses."""
        kind, strict = self._named[path], not self._request.skip_unrelated
        if self._role(path) is Role.FRAGMENT:
            return
        if kind is Kind.PYTHON and path in self._examined:
            yield Input(path, self.project.files.root, Approach.AS_BUILDERS)
        elif kind is Kind.PYTHON and strict:
            yield Input(path, self.project.files.root, Approach.SYNTAX_ONLY)
        elif strict or (kind is Kind.SQL and self._names_a_connector(path)):
            yield Input(path, self.project.files.root, Approach.AS_NAMED)

    def _names_a_connector(self, path: Path) -> bool:
        return "'connector'" in (script_text(path, self.project.files) or "")


def surveys(
    request: Request,
    workspace: Workspace,
    examine: Callable[[Sequence[Input]], Iterable[Examined[T]]],
) -> list[Survey[T]]:
    """One for each project that the paths lie in. Raises UsageError for a missing path."""
    paths_by_project: dict[Project, list[Path]] = {}
    for given in request.paths:
        path = real_path(given)
        try:
            project = workspace.project_for(path)
            if not project.files.is_file(path) and not project.files.is_dir(path):
                raise UsageError(f"{given}: There is no such file or folder.")
        except OSError as error:
            raise UsageError(f"{given}: {error.strerror}.") from None
        paths_by_project.setdefault(project, []).append(path)
    return [
        Survey(workspace.import_index(project), request._replace(paths=paths), examine)
        for project, paths in paths_by_project.items()
    ]
