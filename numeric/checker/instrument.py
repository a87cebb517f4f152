"""Rewriting a user's source as it is imported, so that its calls and constants reach the stand-ins."""

import ast
import sys
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any

from ..user_code.loading import FreshLoader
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
    caught=_caught, call=stand_in, number=lift, divide=divide, divisor=_divide_in_place, dtype=dtype_of
)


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
        return _hook("divide", node, node.left, node.right) if isinstance(node.op, ast.Div) else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        node.value = _hook("divisor", node, node.value) if isinstance(node.op, ast.Div) else node.value
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        return (
            _hook("dtype", node, node.value)
            if node.attr == "dtype" and isinstance(node.ctx, ast.Load)
            else node
        )

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, ast.copy_location(ast.Expr(_hook("caught", node)), node))
        return node

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        return node  # a pattern must stay a literal


class TracingLoader(FreshLoader):
    def get_code(self, fullname: str) -> CodeType:
        tree = _Rewriter().visit(ast.parse(self.get_data(self.path), self.path))
        return self.source_to_code(ast.fix_missing_locations(tree), self.path)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__lexproof__"] = _HOOKS
        super().exec_module(module)
