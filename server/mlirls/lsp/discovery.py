"""Starts the search for a project's dialects and its `*-opt`, once the editor has had its first answer."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path

from mlirls.lsp.announcing import tell
from mlirls.lsp.consent import OPT_PURPOSE, consent
from mlirls.lsp.documents import path_of
from mlirls.lsp.td_files import TdFiles
from mlirls.lsp.workspace import Workspace
from mlirls.project import answers
from mlirls.project.builds import built_opt, program_folders
from mlirls.project.projects import FoundProject, Project
from mlirls.support.files import Stamp, stamp

SET_UP = "mlirls.setUp"
_is_of_mlir = re.compile(r"mlir|Dialect|assemblyFormat|\barguments\b").search
"""LLVM's back ends and Clang have `.td` files too."""


class Discovery:
    def __init__(self, workspace: Workspace, td_files: TdFiles) -> None:
        self._workspace = workspace
        self._td_files = td_files
        self._saved: dict[Path, Stamp] = {}
        self._offered: set[str] = set()
        self._has_begun = False
        self._asked_about = ""
        """The file for which the user last asked for a set-up. It need not be open."""

    def look(self) -> None:
        """About once a second."""
        documents = self._workspace.documents.values()
        if documents and not self._has_begun and not any(each.is_published for each in documents):
            return
        self._has_begun = bool(documents)
        folders = dict.fromkeys(each.path.parent for each in documents if each.path and not each.is_excluded)
        self._workspace.editor.own_opts = {folder: self._agreed_opt(folder) for folder in folders}
        projects = list(map(self._search, folders))
        if self._asked_about:
            self._workspace.setup_of(self._asked_about)
        td_paths = [path for path, text in self._td_files.texts() if _is_of_mlir(text) and self._is_users(path)]
        for path in td_paths:
            projects.append(project := self._search(path.parent))
            if self._saved.get(path) != (now := stamp([path])) and isinstance(project, FoundProject):
                self._saved[path] = now
                project.notice(path)
            self._workspace.setup_of(path.as_uri())  # which keeps its dialects up to date
        for project in projects:
            project.files_in_editor = list(map(str, td_paths))
        self._td_files.show_faults(projects)

    def set_up_again(self, uri: str) -> None:
        """Forgets what the user has answered about a file's project, and so asks and tells again."""
        folder = path.parent if (path := path_of(uri)) else self._workspace.editor.first_folder
        if folder is None or (top := (project := self._search(folder)).top) is None:
            tell(self._workspace.server, "this file is in no project, so no dialects are searched for")
            return
        builds = project.builds_for(folder)
        answers.forget_consent([top, *builds, *program_folders(builds)])
        answers.remember(answers.PROJECTS, str(top), None)
        self._offered.clear()
        self._workspace.editor.own_opts = {}
        self._workspace.projects.forget(project)
        if isinstance(project := self._search(folder), FoundProject):
            project.is_wanted = True
        else:
            tell(self._workspace.server, f"reading {project.file} again")
        self._asked_about = uri

    @property
    def _opened(self) -> list[Path]:
        """An editor that has no folder open has started us in its own."""
        with suppress(OSError):
            return self._workspace.editor.folders or [each for each in [Path.cwd()] if each != each.parent]
        return []

    def _is_users(self, td_file: Path) -> bool:
        """Go-to-definition also leads into an installed MLIR, which is no project."""
        return any(map(td_file.is_relative_to, self._opened)) or bool(self._workspace.projects.of(td_file.parent).top)

    def _search(self, folder: Path) -> Project:
        return self._workspace.projects.search(folder, self._opened)

    def _agreed_opt(self, folder: Path) -> str:
        """A command asks for it when it needs it, but the second opinion has no such moment."""
        settings = self._workspace.editor.stated_for(folder)
        own = None if settings.opt_path else built_opt(self._workspace.projects.of(folder).builds_for(folder))
        if own and settings.opt_enable and own not in self._offered:
            self._offered.add(own)
            consent(self._workspace.server, own, OPT_PURPOSE)
        return own if own and answers.may_run(own) else ""
