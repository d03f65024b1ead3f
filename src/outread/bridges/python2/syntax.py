"""Compiles Python 2 for Python 3, keeping its line numbers.

The text is respelled until it parses. Then the operators and methods whose meaning changed are
routed through `runtime.py`. Python 3 code passes through, but divides as Python 2 did.
"""

import ast
import re
import warnings
from collections.abc import Iterator
from types import CodeType

from outread.bridges.python2.runtime import METHODS

TAB_STOP = 8

_TOKEN = re.compile(
    r"""
      (?P<string> [uUbBrRfF]{0,2} (?: "{3} (?:\\.|[^\\])*? "{3} | '{3} (?:\\.|[^\\])*? '{3}
                                    | " (?:\\.|[^\\"\n])* "     | ' (?:\\.|[^\\'\n])* ' ) )
    | (?P<comment> \#[^\n]* )
    | (?P<space> (?:[ \t\f]|\\\n)+ )
    | (?P<real> (?: \d+\.\d* | \.\d+ | \d+(?=[eE][-+]?\d) ) (?:[eE][-+]?\d+)? )
    | (?P<word> \w+ | <> | >> | . )
    """,
    re.VERBOSE | re.DOTALL,
)
_OPENING, _CLOSING = {*"([{"}, {*")]}"}
_BLOCKS = {"if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class"}
_UNPACKED = "_unpacked"

Tokens = list[str]


def compile_python2(source: str, filename: str) -> CodeType:
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse("".join(map(_line, _logical_lines(source + "\n"))), filename)
        future = {
            alias.name
            for node in tree.body
            if isinstance(node, ast.ImportFrom) and node.module == "__future__"
            for alias in node.names
        }
        tree = _Meanings("division" not in future, "None" in source).visit(tree)
        return compile(ast.fix_missing_locations(tree), filename, "exec", dont_inherit=True)


def _logical_lines(source: str) -> Iterator[Tokens]:
    """Tokens, with whatever is in brackets joined into one."""
    open_groups: list[Tokens] = [[]]
    for match in _TOKEN.finditer(source):
        token = match[0]
        if match.lastgroup == "comment":
            continue
        if token in _OPENING:
            open_groups.append([token])
        elif token in _CLOSING and len(open_groups) > 1:
            group = "".join(_expressions([*open_groups.pop(), token]))
            open_groups[-1].append(group)
        elif token == "\n" and len(open_groups) == 1:
            yield _expressions(open_groups[0])
            open_groups = [[]]
        else:
            open_groups[-1].append(_literal(token))
    yield [token for group in open_groups for token in group]


def _literal(token: str) -> str:
    if number := re.fullmatch(r"(0[xX][\da-fA-F]+|\d+)[lL]?", token):
        return re.sub(r"^0(?=\d)", "0o", number[1])
    return "!=" if token == "<>" else re.sub(r"^[uU](?=[rR]['\"])", "", token)


def _expressions(tokens: Tokens) -> Tokens:
    """Respell backquotes, and lambdas that unpack a tuple, at one level of brackets."""
    for count, at in enumerate([at for at, token in enumerate(tokens) if token == "`"]):
        tokens[at] = "))" if count % 2 else " repr(("
    for at in reversed([at for at, token in enumerate(tokens) if token == "lambda"]):
        colon = _find(tokens, at, {":"})
        if "".join(tokens[at + 1 : colon]).lstrip().startswith("(") and colon < len(tokens):
            end = _find(tokens, colon, {",", ";", "for", *_CLOSING})
            pattern, body = "".join(tokens[at + 1 : colon]), "".join(tokens[colon + 1 : end])
            tokens[at:end] = [f"lambda *{_UNPACKED}: [{body} for [{pattern}] in [{_UNPACKED}]][0] "]
    return tokens


def _find(tokens: Tokens, start: int, wanted: set[str]) -> int:
    return next((at for at in range(start, len(tokens)) if tokens[at] in wanted), len(tokens))


def _line(tokens: Tokens) -> str:
    indent = tokens.pop(0).expandtabs(TAB_STOP) if tokens and tokens[0].isspace() else ""
    head: Tokens = []
    if tokens and tokens[0] in _BLOCKS:
        colon = _find(tokens, 0, {":"}) + 1
        head, tokens = tokens[:colon], tokens[colon:]
        if head[0] == "except" and "," in head:
            head[head.index(",")] = " as "
    statements = []
    while tokens:
        end = _find(tokens, 0, {";"})
        statements.append(_statement(tokens[:end]))
        tokens = tokens[end + 1 :]
    return f"{indent}{''.join(head)}{';'.join(statements)}\n"


def _statement(tokens: Tokens) -> str:
    words = [token for token in tokens if not token.isspace()]
    if not words:
        return "".join(tokens)
    rest = tokens[tokens.index(words[0]) + 1 :]
    already_a_call = len(words) == 2 and words[1].startswith("(")
    if words[0] == "print" and not already_a_call and words[1:2] != ["="]:
        if words[1:2] == [">>"]:  # Wherever it was meant for, it joins the bot's output.
            rest = rest[_find(rest, 0, {","}) + 1 :]
        ending = " end=' '" if words[-1] == "," else ""
        return f"print({''.join(rest)}{ending})"
    if words[0] == "raise" and "," in rest:
        comma = rest.index(",")
        return f"raise {''.join(rest[:comma])}({''.join(rest[comma + 1 :])})"
    if words[0] == "exec" and not already_a_call:
        return f"exec({''.join(',' if token == 'in' else token for token in rest)})"
    return "".join(tokens)


class _Meanings(ast.NodeTransformer):
    def __init__(self, floors: bool, mentions_none: bool) -> None:
        self.floors, self.mentions_none = floors, mentions_none

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        node.right = self._divisor(node.op, node.right)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        node.value = self._divisor(node.op, node.value)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        ordering = ast.Lt | ast.LtE | ast.Gt | ast.GtE
        if self.mentions_none and all(isinstance(op, ordering) for op in node.ops):
            node.left, *node.comparators = (
                _call("__ordered__", side) for side in (node.left, *node.comparators)
            )
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.func, ast.Attribute) and node.func.attr in METHODS:
            node.func = _call("__method__", node.func.value, ast.Constant(node.func.attr))
        return node

    def _divisor(self, operator: ast.operator, operand: ast.expr) -> ast.expr:
        if self.floors and isinstance(operator, ast.Div):
            return _call("__divisor__", operand)
        return operand


def _call(name: str, *arguments: ast.expr) -> ast.expr:
    call = ast.Call(ast.Name(name, ast.Load()), list(arguments), [])
    return ast.copy_location(call, arguments[0])
