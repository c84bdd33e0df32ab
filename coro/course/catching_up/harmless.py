"""Which statements run none of the learner's code, and so cannot start anything."""

import ast
import sys
from collections.abc import Mapping

_PACKAGES = {*sys.stdlib_module_names, "coro", "IPython", "ipywidgets", "matplotlib"}
_ACT_ON_IMPORT = {"antigravity", "idlelib", "__main__"}
# These neither call their arguments nor loop over them.
_WRAPPERS = {
    *("dataclass", "field", "namedtuple", "total_ordering", "object", "float"),
    *("property", "setter", "staticmethod", "classmethod", "cached_property"),
    *("contextmanager", "asynccontextmanager", "coroutine", "abstractmethod"),
    *("cache", "lru_cache", "partial", "wraps", "defaultdict"),
}
# These loop over an argument that has no keyword, and it may be endless.
_CONTAINERS = {"dict", "list", "set", "deque"}
_PLAIN = (
    *(ast.Assign, ast.AnnAssign, ast.Pass, ast.Expr, ast.Constant, ast.Name),
    *(ast.Attribute, ast.Subscript, ast.Tuple, ast.List, ast.Set, ast.Dict),
    *(ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop, ast.expr_context),
    *(ast.JoinedStr, ast.FormattedValue, ast.arguments, ast.arg, ast.keyword),
)


def is_harmless(statement: ast.stmt, own: Mapping[str, ast.stmt]) -> bool:
    """`own` has the statement of each name that does not come from a library."""

    def is_library(function: ast.expr, names: set[str]) -> bool:
        match function:
            case ast.Name(name):
                return name in names and name not in own
            case ast.Attribute(ast.Name(owner), name):
                return name in names and owner not in own
        return False

    def wraps(decorator: ast.expr) -> bool:
        function = decorator.func if isinstance(decorator, ast.Call) else decorator
        return is_library(function, _WRAPPERS) and holds(decorator)

    def holds(node: ast.AST | None) -> bool:
        match node:
            case ast.Import(aliases):
                return all(_is_safe_to_import(alias.name) for alias in aliases)
            case ast.ImportFrom(module, aliases, 0):
                return all(_is_safe_to_import(f"{module}.{a.name}") for a in aliases)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                head = holds(node.args) and holds(node.returns)
                return head and all(map(wraps, node.decorator_list))
            case ast.ClassDef(_, bases, [], body, decorators):
                parts = all(map(holds, [*bases, *body])) and all(map(wraps, decorators))
                return parts and not (bases and any(map(_has_hook, own.values())))
            case ast.Lambda(arguments):
                return holds(arguments)
            case ast.Call(function, given, keywords):
                names = _WRAPPERS if given else _WRAPPERS | _CONTAINERS
                return is_library(function, names) and all(map(holds, given + keywords))
            case None:
                return True
        return isinstance(node, _PLAIN) and all(map(holds, ast.iter_child_nodes(node)))

    return holds(statement)


def _has_hook(node: ast.stmt) -> bool:
    """Whether it is a class that runs code of its own for each new subclass."""
    return isinstance(node, ast.ClassDef) and (
        bool(node.keywords)
        or any(getattr(each, "name", "") == "__init_subclass__" for each in node.body)
    )


def _is_safe_to_import(name: str) -> bool:
    parts = name.split(".")
    return parts[0] in _PACKAGES and _ACT_ON_IMPORT.isdisjoint(parts)
