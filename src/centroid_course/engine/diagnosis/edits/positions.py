"""Edits of code that mixes up positions: in a part and in the whole, before and after a removal, or with items."""

import ast
from collections.abc import Iterator

from centroid_course.engine.diagnosis.edits.values import ITEM, LENGTH, is_read
from centroid_course.engine.diagnosis.source import Change, Scope, Unit

WHOSE = "whether this counts within a part, or within the whole"
SHIFTS = "what removing an item does to the positions after it"


def changes(scope: Scope, node: ast.expr) -> Iterator[Change]:
    of, parent = scope.unit.of, scope.unit.parents[node]
    match node:
        case ast.Subscript(table, ast.Name(index)):
            for part in scope.collections_at(node):
                yield f"{scope.unit.operand(table)}[{part}[{index}]]", WHOSE, 1.9
        case ast.Subscript(_, ast.Slice(None, ast.expr() as count, None)) if is_read(scope, node):
            yield f"np.arange({of(count)})", ITEM, 1.8
        case ast.Subscript(table, ast.Tuple([ast.Slice(None, None), columns])):
            rows = f"np.arange(len({of(table)}))"
            yield f"{of(table)}[{rows}, {of(columns)}]", "whether you pick whole columns, or one item of each row", 1.7
        case ast.BinOp(ast.Name(block), ast.Add() | ast.Mult(), ast.Name(step)) if isinstance(parent, ast.Subscript):
            for size in scope.known_at(node):
                yield f"{block} * {size} + {step}", "which position this works out", 1.9
        case ast.Compare(ast.Subscript(_, ast.Tuple([row, column])), [ast.Eq() | ast.NotEq() | ast.Gt()]):
            yield from ((f"{of(row)} {sign} {of(column)}", ITEM, 1.8) for sign in ("==", "!="))
        case ast.Compare(ast.Subscript(_, one), [ast.Eq() | ast.NotEq()], [ast.Subscript(_, other)]):
            yield from ((f"{of(one)} {sign} {of(other)}", ITEM, 1.8) for sign in ("==", "!="))
        case ast.Name() if isinstance(parent, ast.Call) and of(parent.func) == "range":
            yield from ((f"len({name})", LENGTH, 1.6) for name in scope.collections_at(node))
        case ast.Name(name) if isinstance(parent, ast.Call | ast.Compare | ast.Tuple) and is_read(scope, node):
            beside = (other for other in ast.iter_child_nodes(parent) if isinstance(other, ast.Subscript))
            yield from ((f"{name}[{of(other.slice)}]", "whether this has the same rows", 1.6) for other in beside)


def of_a_statement(unit: Unit, node: ast.stmt) -> Iterator[Change]:
    """An item that was removed, where it should only have been put out of the running."""
    match node:
        case (
            ast.Expr(ast.Call(ast.Attribute(items, "pop"), [position]))
            | ast.Delete([ast.Subscript(items, position)])
            | ast.Assign(_, ast.Call(ast.Attribute(_, "delete"), [items, position]))
        ):
            place = unit.of(position)
        case ast.Expr(ast.Call(ast.Attribute(items, "remove"), [item])):
            place = f"{unit.of(items)}.index({unit.of(item)})"
        case _:
            return
    yield from ((f"{unit.of(items)}[{place}] = {sign}float('inf')", SHIFTS, 1.5) for sign in ("", "-"))
