"""Rewrites a function's generator expressions, and its `max` and `min` with a key, as list comprehensions."""

import ast
import linecache
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

_READ_ALL = ("sum", "min", "max", "list", "sorted")
_BUILT_INS = (*_READ_ALL, "any", "all", "len")
_BY_KEY = """(
    lambda _options: _options[(lambda _keys: _keys.index(BEST(_keys)))([KEY for _option in _options])]
)(list(OPTIONS))"""
_STOPS_EARLY = {
    "any": "(lambda _going_on: len(FOUND) == 1)([True])",
    "all": "(lambda _going_on: len(FOUND) == 0)([True])",
}


def without_generators(function: FunctionType) -> FunctionType:
    """A function that does the same without them; or this one, if it has none or its source is not at hand."""
    code = function.__code__
    names = {name for inner in _codes(code) for name in inner.co_names}
    has_inner_code = len(list(_codes(code))) > 1
    if names.isdisjoint(_BUILT_INS) or not (has_inner_code or names & {"min", "max"}):
        return function
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename, function.__globals__)))
        if code not in _compile(tree, code):  # the file has changed since it was imported
            return function
        rewriter = _Rewriter(set(_BUILT_INS) - _bound_names(function))
        rewritten = _compile(ast.fix_missing_locations(rewriter.visit(tree)), code)
    except SyntaxError:
        return function
    if len(rewritten) != 1 or rewritten[0].co_freevars != code.co_freevars:
        return function
    twin = FunctionType(rewritten[0], function.__globals__, None, function.__defaults__, function.__closure__)
    twin.__kwdefaults__ = function.__kwdefaults__
    return twin


def _codes(code: CodeType) -> Iterator[CodeType]:
    """The code, and all that is defined within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _compile(tree: ast.Module, code: CodeType) -> list[CodeType]:
    """What a module defines under the name, and on the line, of some code."""
    module = compile(tree, code.co_filename, "exec", dont_inherit=True)
    place = code.co_qualname, code.co_firstlineno
    return [inner for inner in _codes(module) if (inner.co_qualname, inner.co_firstlineno) == place]


def _bound_names(function: FunctionType) -> set[str]:
    """The names that may not stand for built-in functions in it."""
    names = set(function.__globals__)
    for code in _codes(function.__code__):
        names.update(code.co_varnames, code.co_cellvars, code.co_freevars)
    return names


class _Rewriter(ast.NodeTransformer):
    def __init__(self, built_ins: set[str]) -> None:
        self._built_ins = built_ins

    def visit_Call(self, call: ast.Call) -> Any:
        self.generic_visit(call)
        if not isinstance(call.func, ast.Name) or call.func.id not in self._built_ins or not call.args:
            return call
        name = call.func.id
        first = call.args[0]
        keywords = [keyword.arg for keyword in call.keywords]
        if name in _STOPS_EARLY and isinstance(first, ast.GeneratorExp) and "len" in self._built_ins:
            return _search(call, name, first) if len(call.args) == 1 and not keywords else call
        if name not in _READ_ALL:
            return call
        # A list is worked out before the other arguments and the keys, which shows only if that calls something.
        is_interleaved = bool(keywords) or len(call.args) > 1
        if isinstance(first, ast.GeneratorExp) and not (is_interleaved and _has_effects(first)):
            call.args[0] = ast.copy_location(ast.ListComp(first.elt, first.generators), first)
        if name in ("min", "max") and keywords == ["key"] and len(call.args) == 1 and "list" in self._built_ins:
            return _by_key(call)
        return call


def _search(call: ast.Call, name: str, generator: ast.GeneratorExp) -> ast.expr:
    """`any` or `all` as a comprehension that works out nothing more once it has found what decides."""
    for clause in generator.generators:
        clause.ifs.insert(0, _fill("_going_on", call))
    decides = generator.elt if name == "any" else _fill("not ELEMENT", call, ELEMENT=generator.elt)
    generator.generators[-1].ifs.append(decides)
    found = ast.ListComp(_fill("_going_on.pop()", call), generator.generators)
    return _fill(_STOPS_EARLY[name], call, FOUND=ast.copy_location(found, call))


def _has_effects(generator: ast.GeneratorExp) -> bool:
    outermost = set(ast.walk(generator.generators[0].iter))
    return any(isinstance(node, ast.Call | ast.NamedExpr) for node in set(ast.walk(generator)) - outermost)


def _by_key(call: ast.Call) -> ast.expr:
    """`max(options, key=key)` as the option at the first place of the greatest key."""
    key = call.keywords[0].value
    if not isinstance(key, ast.Lambda | ast.Name | ast.Attribute):
        return call
    [options] = call.args
    if isinstance(key, ast.Attribute) and key.attr == "get" and ast.dump(key.value) == ast.dump(options):
        keyed = _fill("TABLE[_option]", call, TABLE=key.value)
    else:
        keyed = _fill("KEY(_option)", call, KEY=key)
    return _fill(_BY_KEY, call, KEY=keyed, BEST=call.func, OPTIONS=options)


def _fill(source: str, call: ast.Call, **parts: ast.expr) -> ast.expr:
    """An expression, on the line of a call, with some of its names replaced by parts."""
    template = ast.parse(source, mode="eval").body
    for node in ast.walk(template):
        ast.copy_location(node, call)
    filled: ast.expr = _Filler(parts).visit(template)
    return filled


class _Filler(ast.NodeTransformer):
    def __init__(self, parts: dict[str, ast.expr]) -> None:
        self._parts = parts

    def visit_Name(self, name: ast.Name) -> ast.expr:
        return self._parts.get(name.id, name)
