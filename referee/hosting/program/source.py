"""What one Python file says of other files: which it imports, reads and may write."""

from __future__ import annotations

import ast
import os
import re
import warnings
from collections import defaultdict
from pathlib import Path

UNKNOWN = "*"
"""Stands for a part of a path that is made at run time."""
_LONGEST_PATH = 4096

# Calls are known by the last part of their names, unless the expression says otherwise.
_JOINS = re.compile(r"(Pure)?(Posix)?Path|join(path)?|str|fspath|resolve|absolute|(abs|real)path")
_READS = re.compile(
    r"(load|read)\w*|from_pretrained|fromfile|genfromtxt|InferenceSession|CDLL|LoadLibrary"
    r"|listdir|scandir|iterdir|r?glob|spec_from_file_location|run_path"
)
_LOOKS = re.compile(r"print|exists|is_?(file|dir)|stat|getsize|with_name|dirname")
_WRITES = re.compile(r"write_(text|bytes)|touch")
_SAVES = re.compile(r"save\w*|tofile|to_(csv|json|parquet|pickle)")
_MAY_WRITE_ANYTHING = re.compile(
    r"(subprocess|shutil|shelve|dbm|pyximport)\..*|os\.(system|popen|open|replace|rename)"
    r"|.*\.(cythonize|set_source)"
)


class Source:
    """Paths are as the code writes them: absolute, or relative to the folder where it runs."""

    def __init__(self, file: Path) -> None:
        self.imports: set[str] = set()
        """Dotted names. A relative import has its leading dots."""
        self.import_folders: set[str] = set()
        """What it adds to `sys.path`."""
        self.read: set[str] = set()
        self.written: set[str] = set()
        """With all that it hands to a call of which nothing is known."""
        self._values: dict[str, list[ast.expr | None]] = defaultdict(list)
        self._paths = {"__file__": str(file)}
        self._imported_as: dict[str, str] = {}
        try:
            with warnings.catch_warnings(action="ignore"):  # Those are for the bot's own log.
                nodes = list(ast.walk(ast.parse(file.read_bytes())))
            for node in nodes:
                self._note_names(node)
            for node in nodes:
                if isinstance(node, ast.Call):
                    self._note_call(node)
        except (OSError, SyntaxError, ValueError, RecursionError):
            self.written.add(UNKNOWN)

    def _note_names(self, node: ast.AST) -> None:
        match node:
            case ast.Import(names=names):
                self.imports |= {each.name for each in names}
                self._imported_as |= {each.asname or each.name: each.name for each in names}
            case ast.ImportFrom(module=module, names=names, level=level):
                prefix = "." * level + (f"{module}." if module else "")
                self.imports |= {prefix + each.name for each in names}
                self._imported_as |= {e.asname or e.name: prefix + e.name for e in names}
            case ast.Assign(targets=[target], value=value) | ast.AnnAssign(target, value=value):
                self._values[ast.unparse(target)].append(value)
            case ast.arg(arg=name) | ast.For(ast.Name(name)) | ast.AugAssign(ast.Name(name)):
                self._values[name].append(None)

    def _note_call(self, call: ast.Call) -> None:
        first, dot, rest = ast.unparse(call.func).partition(".")
        full_name = self._imported_as.get(first, first) + dot + rest
        name = full_name.rpartition(".")[2]
        paths = [self._path(operand) for operand in self._operands(call)]
        spelled = {path for path in paths if path.strip(UNKNOWN)}
        if _MAY_WRITE_ANYTHING.fullmatch(full_name):
            self.written.add(UNKNOWN)
        elif full_name in ("sys.path.insert", "sys.path.append", "site.addsitedir"):
            self.import_folders |= spelled
        elif name in ("import_module", "__import__"):
            self.imports |= spelled
        elif name == "open" or _READS.fullmatch(name):
            modes = [self._path(each.value) for each in call.keywords if "mode" in (each.arg or "")]
            modes += paths[1 : len(paths) - len(call.keywords)][:1] if name == "open" else []
            targets = paths[:1] if name == "open" else spelled
            (self.read if set("".join(modes)) <= set("rbt") else self.written).update(targets)
        elif _WRITES.fullmatch(name):
            self.written.update(paths[:1])
        elif _SAVES.fullmatch(name):
            self.written.update(spelled or paths)
        elif not _JOINS.fullmatch(name) and not _LOOKS.fullmatch(name):
            self.written |= spelled

    def _operands(self, call: ast.Call) -> list[ast.expr]:
        """The arguments, after the object if it is a method that is called."""
        operands = [*call.args, *(each.value for each in call.keywords)]
        if isinstance(call.func, ast.Attribute):
            owner = ast.unparse(call.func.value)
            if owner not in self._imported_as and owner != "os.path":
                return [call.func.value, *operands]
        return operands

    def _path(self, node: ast.expr | None) -> str:
        """The path that an expression stands for, as far as the code spells it out."""
        match node:
            case ast.Constant(str(text)):
                return text
            case ast.JoinedStr(parts):
                return "".join(map(self._path, parts))
            case ast.FormattedValue(value):
                return self._path(value)
            case ast.BinOp(left, ast.Add(), right):
                return self._path(left) + self._path(right)
            case ast.BinOp(left, ast.Div(), right):
                return f"{self._path(left)}/{self._path(right)}"
            case ast.Attribute(value, "parent"):
                return _parent(self._path(value))
            case ast.Subscript(ast.Attribute(value, "parents"), ast.Constant(int(up))) if up < 99:
                return os.path.normpath(_parent(self._path(value)) + "/.." * up)
            case ast.Name() | ast.Attribute():
                return self._variable(ast.unparse(node))
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
                return self._result(name, [self._path(each) for each in self._operands(node)])
        return UNKNOWN

    def _variable(self, name: str) -> str:
        if name not in self._paths:
            self._paths[name] = UNKNOWN  # In case its value mentions it.
            if len(values := self._values[name]) == 1:
                self._paths[name] = self._path(values[0])[:_LONGEST_PATH]
        return self._paths[name]

    def _result(self, function: str, operands: list[str]) -> str:
        if function in ("dirname", "with_name") and operands:
            return "/".join([_parent(operands[0]), *operands[1:]])
        return "/".join(operands) if _JOINS.fullmatch(function) else UNKNOWN


def _parent(path: str) -> str:
    return UNKNOWN if UNKNOWN in path else str(Path(path).parent)
