"""The catalogue file: a project's dialects, to commit and to use where there is no `llvm-tblgen`."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path

from mlirls.catalog.store import FORMAT_VERSION, Json, serialized
from mlirls.catalog.validation import fault_in
from mlirls.project.tblgen import DialectError
from mlirls.support.files import BYTE_ORDER_MARK, FileError, read_text


def _with_paths(data: Json, moved: Callable[[str], str]) -> Json:
    def of(definition: Json) -> Json:
        record, file, line = definition.get("source", ("", "", 0))
        return {**definition, "source": [record, moved(file) if file else "", line]}

    sections = {name: {key: of(each) for key, each in data[name].items()} for name in ("ops", "types", "attributes")}
    return {**data, "info": of(data["info"]), **sections}


def exported(dialects: Mapping[str, Json], folder: Path) -> str:
    """The text of a file in `folder`. It is the same on every machine, so it has no absolute path."""

    def relative(file: str) -> str:
        return Path(os.path.relpath(file, folder)).as_posix()

    entries = (
        f"{json.dumps(name)}:{serialized(_with_paths(data, relative)).strip()}"
        for name, data in sorted(dialects.items())
    )
    return f'{{"version":{FORMAT_VERSION},"dialects":{{\n' + ",\n".join(entries) + "\n}}\n"


def read_catalog_file(path: Path) -> dict[str, Json]:
    try:
        content = json.loads(read_text(path).removeprefix(BYTE_ORDER_MARK))
    except FileError as error:
        raise DialectError(f"{path}: {error}") from None
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        raise DialectError(f"{path}:{line}: not valid JSON: {getattr(error, 'msg', error)}") from None
    advice = "write it again with 'mlirls catalog'"
    if not isinstance(content, dict) or not isinstance(dialects := content.get("dialects"), dict):
        raise DialectError(f"{path}:1: not a catalogue; {advice}")
    if (version := content.get("version")) != FORMAT_VERSION:
        raise DialectError(f"{path}:1: this mlirls reads format version {FORMAT_VERSION}, not {version!r}; {advice}")
    for name, data in dialects.items():
        if fault := fault_in(name, data):
            raise DialectError(f"{path}: the definition of '{fault}' is damaged; {advice}")
    return {
        name: _with_paths(data, lambda file: os.path.abspath(path.parent / file)) for name, data in dialects.items()
    }
