"""Rewriting a user's source as it is imported, so that its calls and constants reach the stand-ins."""

import ast
import copy
import sys
from types import SimpleNamespace
from typing import Any, ClassVar

from ..user_code.loading import RewritingLoader
from . import look_alikes
from .calls import stand_in
from .stand_ins import divide, dtype_of
from .symbolic import Trace, lift


def _divide_in_place(divisor: Any) -> Any:
    return lift(divisor) if isinstance(divisor, int) else divisor


def _caught() -> None:
    """An error that only symbols cause would send the trace down a path that floats never take."""
    if not isinstance(sys.exception(), LookupError | StopIteration | ImportError):
        Trace.current.leave(f"catches {type(sys.exception()).__name__}")


_HOOKS = SimpleNamespace(
    caught=_caught,
    call=stand_in,
    number=lift,
    divide=divide,
    divisor=_divide_in_place,
    dtype=dtype_of,
    add=look_alikes.add,
    subtract=look_alikes.subtract,
    addend=look_alikes.addend,
    negated=look_alikes.negated,
    inspected=look_alikes.inspected,
)
_OPERATORS: dict[type, str] = {ast.Add: "add", ast.Sub: "subtract", ast.Div: "divide"}


def _hook(name: str, at: ast.AST, *arguments: ast.expr) -> ast.expr:
    hook = ast.Attribute(ast.Name("__lexproof__", ast.Load()), name, ast.Load())
    return ast.copy_location(ast.Call(hook, list(arguments), []), at)


class _Rewriter(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if not (isinstance(node.func, ast.Name) and node.func.id == "super"):  # it reads its caller's frame
            node.func = _hook("call", node.func, node.func)
        return node

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return _hook("number", node, node) if isinstance(node.value, float) else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        name = _OPERATORS.get(type(node.op))
        return _hook(name, node, node.left, node.right) if name else node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Invert | ast.USub):
            node.operand = _hook("negated", node, node.operand)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        acts = any(isinstance(part, ast.Call | ast.NamedExpr) for part in ast.walk(node.target))
        self.generic_visit(node)
        if isinstance(node.op, ast.Div):
            node.value = _hook("divisor", node, node.value)
        elif isinstance(node.op, ast.Add | ast.Sub):
            before = copy.deepcopy(node.target)
            before.ctx = ast.Load()
            node.value = _hook("addend", node, ast.Constant(True) if acts else before, node.value)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        with_none = [ast.unparse(side) for side in node.comparators] == ["None"]
        self.generic_visit(node)
        if any(isinstance(op, ast.Is | ast.IsNot) for op in node.ops) and not with_none:
            node.left, *node.comparators = (_hook("inspected", x, x) for x in (node.left, *node.comparators))
        return node

    def visit_Match(self, node: ast.Match) -> ast.AST:
        self.generic_visit(node)
        node.subject = _hook("inspected", node.subject, node.subject)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if node.attr in look_alikes.INNER_ATTRIBUTES:
            node.value = _hook("inspected", node, node.value)
        is_dtype = node.attr == "dtype" and isinstance(node.ctx, ast.Load)
        return _hook("dtype", node, node.value) if is_dtype else node

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, ast.copy_location(ast.Expr(_hook("caught", node)), node))
        return node

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        return node  # a pattern must stay a literal


class TracingLoader(RewritingLoader):
    hooks: ClassVar = {"__lexproof__": _HOOKS}

    def rewritten(self, tree: ast.Module) -> Any:
        return _Rewriter().visit(tree)
