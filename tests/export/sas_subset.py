"""Runs the few SAS statements that the export writes, by translating them to Python. It is not SAS.

It keeps the rules that a DATA step most often falls foul of: text is bytes, cut to its variable's length and compared
without trailing blanks; a missing number is less than any other; names have 32 bytes and no letter case.
"""

import math
import re
import sys
from datetime import date, datetime
from functools import cache

MISSING = -math.inf
_TOKEN = re.compile(r"\s+|/\*.*?\*/|('(?:[^'\n]|'')*'[nx]?|\d+\.?\d*(?:e[-+]?\d+)?|\w+|\|\||[<>]=|\?\?|[^&%\"])", re.S)
_OPERATORS = {"=": "==", "ne": "!=", "||": "+", ".": "MISSING"} | {
    same: same for same in ["and", "or", "not", "<", "<=", ">", ">=", "+", "-", "*", "/", ",", "(", ")", "[", "]"]
}


class Abort(Exception):
    pass


class _Date(float):
    format = b"DATE"


class _Datetime(float):
    format = b"DATETIME"


@cache
def _change(rule, _, text):
    _, pattern, replacement, _ = rule.split(b"/")
    return re.sub(pattern, re.sub(rb"\$(\d)", rb"\\g<\1>", replacement.replace(rb"\@", b"@")), text)


def _input(text):
    try:
        return float(text[:32])
    except ValueError:
        return MISSING


_FUNCTIONS = {
    "missing": lambda value: value in (MISSING, b""),
    "vtype": lambda value: b"C" if isinstance(value, bytes) else b"N",
    "cats": lambda value: value.strip(b" ") if isinstance(value, bytes) else b"%.15g" % value,
    "strip": lambda text: text.strip(b" "),
    "klowcase": lambda text: text.decode().lower().encode(),
    "prxchange": _change,
    "prxmatch": lambda pattern, text: bool(re.search(pattern[1:-1], text)),
    "input": _input,
    "length": len,
    "min": min,
    "max": max,
    "exp": math.exp,
    "abs": abs,
    "floor": math.floor,
    "ksubstr": lambda text, start, letters: text.decode()[start - 1 :][:letters].encode(),
    "klength": lambda text: len(text.decode()),
    "tranwrd": bytes.replace,
    "vformatn": lambda value: getattr(value, "format", b"$" if isinstance(value, bytes) else b"BEST"),
    "fmtinfo": lambda name, _: {b"DATE": b"date", b"DATETIME": b"datetime", b"$": b"char", b"BEST": b"num"}[name],
}


def _name(token):
    name = token[1:-2].replace("''", "'") if token.endswith("'n") else token
    assert len(name.encode()) <= 32, name
    return name.lower()


class Step:
    def __init__(self, program):
        assert not _TOKEN.sub("", program), "a macro trigger stands outside single quotes"
        self.tokens = [token for token in _TOKEN.findall(program) if token][::-1]
        self.lengths, self.arrays, self.required, self.lines = {}, {}, [], []
        assert self._until(";")[0] == "options"
        assert self._until(";") == ["data", "scored"]
        self._block(" ", "run")
        assert not self.tokens
        scope = {f"f_{name}": function for name, function in _FUNCTIONS.items()} | {"MISSING": MISSING, "Abort": Abort}
        scope["_number"] = lambda value: value + 0 if math.isfinite(value) else MISSING  # An overflow is missing.
        exec("def step(v):\n" + "\n".join(self.lines), scope)
        self._step = scope["step"]

    def run(self, rows):
        """Each row with the variables that the step sets."""
        # Temporary arrays keep their values from row to row.
        kept = {name: {} for name in self.arrays}
        for row in rows:
            kept |= {name: {} for name, members in self.arrays.items() if members}
            v = {name.lower(): self._stored(value) for name, value in row.items()} | kept
            if absent := [name for name in self.required if name not in v]:
                raise Abort(absent)
            self._step(v)
            for array, members in self.arrays.items():
                v |= {member: v[array][n] for n, member in enumerate(members, start=1) if n in v[array]}
            v |= {name: math.nan for name, value in v.items() if value == MISSING}
            yield {name: value.decode() if isinstance(value, bytes) else value for name, value in v.items()}

    @staticmethod
    def _stored(value):
        if isinstance(value, str):
            return value.encode().rstrip(b" ")
        if isinstance(value, datetime) and value == value:
            return _Datetime((value - datetime(1960, 1, 1)).total_seconds())
        if type(value) is date:
            return _Date((value - date(1960, 1, 1)).days)
        return MISSING if value != value else max(min(value, sys.float_info.max), -sys.float_info.max)

    def _until(self, end):
        taken, depth = [], 0
        while (token := self.tokens.pop()) != end or depth:
            depth += (token == "(") - (token == ")")
            taken.append(token)
        return taken

    def _block(self, pad, end="end"):
        while self.tokens[-1] != end:
            self._statement(pad)
        assert self._until(";") == [end]

    def _statement(self, pad):
        word, emit = self.tokens.pop(), lambda line: self.lines.append(pad + line)
        if word == "if":
            emit(f"if {self._expression(self._until('then'))}:")
            self._statement(pad + " ")
            if self.tokens[-1] == "else":
                emit(f"{self.tokens.pop()}:")
                self._statement(pad + " ")
        elif word == "do":
            if loop := self._until(";"):
                name, _, first, _, last = loop
                emit(f"for v[{name!r}] in range({first}, {last} + 1):")
            self._block(pad + " " * bool(loop))
        elif word == "select":
            subject = self._expression(self._until(";"))
            emit("if False: pass")
            while (branch := self.tokens.pop()) == "when":
                assert self.tokens.pop() == "("
                test = self._expression(self._until(")"))
                emit(f"elif {subject} in [{test}]:" if subject else f"elif {test}:")
                self._statement(pad + " ")
            assert branch == "otherwise"
            emit("else:")
            self._statement(pad + " ")
            assert self._until(";") == ["end"]
        elif word == "call":
            routine, *arguments = self._until(";")
            assert routine == "missing"
            for name in arguments[1::2]:
                emit(f"{self._expression([name])} = {b'' if self.lengths.get(_name(name)) else 'MISSING'}")
        elif word in ("set", "length", "array", "drop", "put", "abort"):
            self._declare(word, self._until(";"))
            emit("raise Abort(v['_text'].decode())" if word == "abort" else "pass")
        else:
            target, value = self._expression([word, *self._until("=")]), self._expression(self._until(";"))
            size = self.lengths.get(_name(word))
            emit(f"{target} = ({value})[:{size}].rstrip(b' ')" if size else f"{target} = _number({value})")

    def _declare(self, word, tokens):
        if word == "set" and "keep" in tokens:
            self.required = [_name(token) for token in tokens[tokens.index("=") + 1 : -1]]
        elif word == "length":
            for names, size in re.findall(r"((?:[a-z_]\w* )+)(?:\$ (\d+)|8)", " ".join(tokens)):
                self.lengths |= dict.fromkeys(names.split(), size)
        elif word == "array":
            name, rest = tokens[0], tokens[4:]
            self.arrays[name] = [] if rest[-1] == "_temporary_" else rest[1:]
            if rest[0] == "$":
                self.lengths[name] = rest[1] if rest[1].isdigit() else self.lengths[rest[1]]

    @staticmethod
    def _expression(tokens):
        if "??" in tokens:
            assert tokens[-4:] == ["??", "best32", ".", ")"]
            tokens = [*tokens[:-4], ")"]
        parts = []
        for position, token in enumerate(tokens):
            if token in _OPERATORS or token[0].isdigit():
                parts.append(_OPERATORS.get(token, token))
            elif token.endswith("'x"):
                parts.append(repr(bytes.fromhex(token[1:-2])))
            elif token.endswith("'"):
                parts.append(repr(b"" if token == "' '" else token[1:-1].replace("''", "'").encode()))
            else:
                parts.append(f"f_{token}" if tokens[position + 1 : position + 2] == ["("] else f"v[{_name(token)!r}]")
        return " ".join(parts)
