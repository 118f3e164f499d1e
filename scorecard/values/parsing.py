"""The text of an expression, parsed by sqlglot, as a tree of terms that know their places."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from itertools import zip_longest
from math import isfinite
from typing import Any

from scorecard.errors import nearest
from scorecard.values.dates import EPOCH
from scorecard.values.expressions import Constant
from scorecard.values.levels import level_text
from scorecard.values.wording import visible

MAX_LENGTH, MAX_DEPTH, MAX_BRACKETS = 2_000, 30, 15
DURATIONS = ("days_between", "months_between", "years_between")
FUNCTIONS = {"abs": 1, "left": 2, **dict.fromkeys(DURATIONS, 2), **dict.fromkeys(("coalesce", "least", "greatest"))}
"""With the number of arguments; None for two or more."""
_SIGNS = {
    "add": "+", "sub": "-", "mul": "*", "div": "/", "lt": "<", "lte": "<=", "gt": ">", "gte": ">=", "eq": "=",
    "neq": "<>", "and": "AND", "or": "OR",
}  # fmt: skip
_WORDS = {"AND", "OR", "NOT", "IN", "IS", "NULL", "CASE", "WHEN", "THEN", "ELSE", "END", "BETWEEN", "TRUE", "FALSE"}
_MARKS = {*_SIGNS.values(), "!=", "==", "(", ")", ","}
_QUOTING = "Put a name that has spaces or signs in double quotes, and text in single quotes."


class Misplaced(ValueError):
    """A fault at one place of an expression."""

    def __init__(self, at: int, problem: str) -> None:
        super().__init__(at, problem)
        self.at, self.problem = at, problem

    def within(self, text: str) -> str:
        """To follow the name of the setting."""
        start, end = max(self.at - 40, 0), self.at + 40
        shown = f"{'…' * (start > 0)}{text[start : self.at]}▶{text[self.at : end]}{'…' * (end < len(text))}"
        return f"at character {self.at + 1} ({visible(' '.join(shown.split()))}): {self.problem}"


@dataclass(frozen=True)
class Term:
    what: str
    """`name`, `constant`, a function, a sign such as `<=`, or AND, OR, NOT, IN, IS NULL or CASE."""
    at: int
    parts: tuple["Term", ...] = ()
    name: str = ""
    constant: Constant | None = None

    def names(self) -> Iterator["Term"]:
        if self.what == "name":
            yield self
        for part in self.parts:
            yield from part.names()


def written_name(name: str) -> str:
    """A column's name as an expression has to spell it."""
    plain = name.isidentifier() and name.upper() not in _WORDS
    return name if plain else '"' + name.replace('"', '""') + '"'


@lru_cache(maxsize=1024)
def parse(text: str) -> Term:
    """Raises `Misplaced`."""
    import sqlglot

    if len(text) > MAX_LENGTH:
        raise Misplaced(MAX_LENGTH, f"it is over the limit of {MAX_LENGTH:,} characters.")
    tokens = _tokens(text)
    try:
        (tree,) = sqlglot.Dialect().parser().parse(tokens, text)
    except sqlglot.ParseError as error:
        found = error.errors[0] if error.errors else {}
        at = next((t.start for t in tokens if (t.line, t.col) == (found.get("line"), found.get("col"))), 0)
        unfinished = at == tokens[-1].start and tokens[-1].text != ")"
        problem = "it stops short, or has a word too many." if unfinished else "this cannot stand here."
        raise Misplaced(at, f"{problem} {_QUOTING}") from None
    except RecursionError:
        raise _too_deep(0) from None
    if tree is None:
        raise Misplaced(0, f"this cannot stand here. {_QUOTING}")
    return _term(tree, 0, 0)


def _tokens(text: str) -> list[Any]:
    """Only those of the subset. Any other word is a name, so that a column may be called `limit` or `order`."""
    import sqlglot

    kinds = sqlglot.TokenType
    # Quoted stretches are matched whole, so that what is left over is a quote that never ends, or a comment.
    for found in re.finditer(r"""'[^']*'|"[^"]*"|(['"]|--|/\*|\{#)""", text):
        if found[1]:
            comment = "a comment cannot stand in an expression."
            raise Misplaced(found.start(), "this quote is never closed." if found[1] in "'\"" else comment)
    try:
        tokens = sqlglot.tokenize(text)
    except sqlglot.TokenError:
        raise Misplaced(0, f"it cannot be read. {_QUOTING}") from None
    if not tokens:
        raise Misplaced(0, "it is empty.")
    opened: list[Any] = []
    for token, following in zip_longest(tokens, (token.token_type for token in tokens[1:])):
        word = token.text.upper()
        is_date = word == "DATE" and following == kinds.STRING
        if is_date or token.token_type in (kinds.STRING, kinds.IDENTIFIER, kinds.NUMBER):
            continue
        in_case = bool(opened) and opened[-1].text != "("
        if word in ("(", "CASE"):
            opened.append(token)
            if len(opened) > MAX_BRACKETS:
                raise Misplaced(token.start, f"brackets and CASE may be nested at most {MAX_BRACKETS} deep.")
        elif word == ")" or (word == "END" and in_case):
            if not opened:
                raise Misplaced(token.start, "this bracket was never opened.")
            if (last := opened.pop()).text != "(" and word == ")":
                raise Misplaced(last.start, "this CASE has no END.")
        elif word == "END":
            token.token_type = kinds.IDENTIFIER
        elif word in ("WHEN", "THEN", "ELSE") and not in_case:
            raise Misplaced(token.start, f"{word} belongs in a CASE. {_QUOTING}")
        elif word == "," and following in (kinds.COMMA, kinds.R_PAREN):
            raise Misplaced(token.start, "a value is missing after this comma.")
        elif word in _WORDS or word in _MARKS or (word, following) == (".", kinds.NUMBER):
            continue
        elif not token.text.isidentifier():
            raise Misplaced(token.start, f"'{token.text}' is not part of an expression. {_QUOTING}")
        elif following != kinds.L_PAREN:
            token.token_type = kinds.IDENTIFIER
        elif word.lower() in FUNCTIONS:
            # So that sqlglot keeps its arguments as they are written.
            token.token_type, token.text = kinds.VAR, f"_{word.lower()}"
        else:
            hint = nearest(token.text, FUNCTIONS)
            raise Misplaced(
                token.start, f"there is no function '{token.text}'.{hint} There are {', '.join(FUNCTIONS)}."
            )
    if opened:
        raise Misplaced(
            opened[-1].start, "this bracket is never closed." if opened[-1].text == "(" else "this CASE has no END."
        )
    return tokens


def _term(node: Any, at: int, depth: int) -> Term:
    at = next((inner.meta["start"] for inner in node.dfs() if inner.meta.get("end")), at)
    if depth > MAX_DEPTH:
        raise _too_deep(at)
    given, kind = node.args, node.key

    def term(what: str, *parts: Any) -> Term:
        return Term(what, at, tuple(p if isinstance(p, Term) else _term(p, at, depth + 1) for p in parts))

    def negated(found: Term) -> Term:
        return term("NOT", found) if given.get("negate") else found

    if (constant := _constant(node, at)) is not None:
        return Term("constant", at, constant=constant)
    match kind:
        case "paren":
            return _term(node.this, at, depth)
        case "column" if not node.table:
            return Term("name", node.this.meta.get("start", at), name=node.name)
        case "neg":
            return term("-", Term("constant", at, constant=Constant(0.0)), node.this)
        case "not":
            return term("NOT", node.this)
        case "and" | "or":
            return term(_SIGNS[kind], *node.flatten())
        case "is" if node.expression.key == "null":
            return negated(term("IS NULL", node.this))
        case "in" if node.expressions:
            return negated(term("IN", node.this, *node.expressions))
        case "between":
            return negated(term("AND", term(">=", node.this, given["low"]), term("<=", node.this, given["high"])))
        case "case" if given["ifs"]:
            tests = [term("=", node.this, when.this) if node.this else when.this for when in given["ifs"]]
            pairs = [part for test, when in zip(tests, given["ifs"], strict=True) for part in (test, when.args["true"])]
            return term("CASE", *pairs, given.get("default") or Term("constant", at, constant=Constant(None)))
        case "anonymous" if (name := node.name[1:]) in FUNCTIONS:
            wanted, count = FUNCTIONS[name], len(node.expressions)
            if count != (wanted or max(count, 2)):
                raise Misplaced(at, f"{name} takes {wanted or '2 or more'} value{'s' * (wanted != 1)}, not {count}.")
            return term(name, *node.expressions)
        case _ if kind in _SIGNS:
            return term(_SIGNS[kind], node.this, node.expression)
        case "alias":
            at = given["alias"].meta.get("start", at)
            raise Misplaced(at, f"a sign such as + or / is missing before this. {_QUOTING}")
    raise Misplaced(at, f"this is not part of an expression. {_QUOTING}")


def _constant(node: Any, at: int) -> Constant | None:
    match node.key:
        case "null":
            return Constant(None)
        case "boolean":
            return Constant(float(node.this), "truth")
        case "cast" if node.this.is_string:
            return date_constant(node.name, at)
        case "literal" if node.is_string:
            if not level_text(node.this):
                raise Misplaced(at, "empty text is a blank. Write NULL, or IS NULL to test for it.")
            return Constant(level_text(node.this), "category")
        case "literal":
            if not re.fullmatch(r"[0-9]+\.?[0-9]*([eE][-+]?[0-9]+)?", node.this) or not isfinite(float(node.this)):
                raise Misplaced(at, f"{node.this} is not a number. {_QUOTING}")
            return Constant(float(node.this))
        case "neg" if node.this.key == "literal" and (own := _constant(node.this, at)) and isinstance(own.value, float):
            return replace(own, value=0.0 - own.value)
    return None


def date_constant(text: str, at: int) -> Constant:
    try:
        return Constant(float((date.fromisoformat(text) - EPOCH).days), "date")
    except ValueError:
        raise Misplaced(at, f"'{text}' is not a date such as '2024-06-30'.") from None


def _too_deep(at: int) -> Misplaced:
    return Misplaced(at, f"it is over the limit of {MAX_DEPTH} operations, one within another.")
