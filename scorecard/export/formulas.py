"""Spreadsheet formulas that read an input cell as `read_cell` reads a value.

Each step is one cell, and `{name}` is the cell of an earlier step. None depends on the spreadsheet's language or
decimal mark, and none looks text up with MATCH, which has wildcards and stops at 255 characters.
"""

from collections.abc import Iterable

from scorecard.values.levels import SPACES
from scorecard.values.numbers import CURRENCY_SIGNS, INFINITY, LOOK_ALIKES, Mark

ERRORS = ("#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A")
"""In the order of ERROR.TYPE."""
_CURRENCIES = "".join(sign for sign in CURRENCY_SIGNS if len(sign) == 1)


def _literal(text: str) -> str:
    # The file format puts _xlfn. before the functions that came after Excel 2007.
    return f'"{text}"' if text.isprintable() else f"_xlfn.UNICHAR({ord(text)})"


def replaced(text: str, pairs: Iterable[tuple[str, str]]) -> str:
    for old, new in pairs:
        text = f"SUBSTITUTE({text},{_literal(old)},{_literal(new)})"
    return text


def shape_of(text: str) -> str:
    """With every digit as 0."""
    return replaced(text, ((digit, "0") for digit in "123456789"))


def _no_digits(shape: str) -> str:
    return f'SUBSTITUTE({shape},"0","")'


def _among(letter: str, letters: str) -> str:
    return f'AND(LEN({letter})=1,ISNUMBER(FIND({letter},"{letters}")))'


KEY_STEPS = {
    # To LibreOffice, TRUE is a number too.
    "is_number": "AND(ISNUMBER({input}),NOT(ISLOGICAL({input})))",
    "text": (
        f"IF(ISERROR({{input}}),CHOOSE(ERROR.TYPE({{input}}),{','.join(map(_literal, ERRORS))}),"
        'IF(ISLOGICAL({input}),IF({input},"True","False"),{input}&""))'
    ),
    # TRIM would also close up the spaces inside, so it only serves to find the first and the last letter.
    "spaced": replaced("{text}", ((space, " ") for space in SPACES if space != " ")),
    "first": "FIND(LEFT(TRIM({spaced})),{spaced})",
    "last_letter": "RIGHT(TRIM({spaced}))",
    "last": (
        "FIND(CHAR(1),SUBSTITUTE({spaced},{last_letter},CHAR(1),"
        '(LEN({spaced})-LEN(SUBSTITUTE({spaced},{last_letter},"")))/LEN({last_letter})))+LEN({last_letter})-1'
    ),
    "trimmed": (
        'IF(LEN({last_letter})=0,"",' + replaced("MID({text},{first},{last}-{first}+1)", [("\u00a0", " ")]) + ")"
    ),
    "not_digits": _no_digits(shape_of("{trimmed}")),
    "point": 'FIND(".",{trimmed}&".")',
    # 1.0 is the level 1.
    "level": (
        'IF(AND(EXACT({not_digits},IF(EXACT(LEFT({trimmed}),"-"),"-.",".")),{point}>LEN({not_digits}),'
        '{point}<LEN({trimmed}),LEN(SUBSTITUTE(MID({trimmed},{point}+1,LEN({trimmed})),"0",""))=0),'
        "LEFT({trimmed},{point}-1),{trimmed})"
    ),
    # Spreadsheets differ on the lower case of İ, and the lists hold a carriage return as its picture.
    "key": replaced("LOWER(" + replaced("{level}", [("İ", "İ".lower())]) + ")", [("ς", "σ"), ("\r", "␍")]),
}
"""From `{input}` to its `level_key`."""


def number_steps(decimal: Mark) -> dict[str, str]:
    """From the steps above to `number`, which is empty text unless `parse_number` would give the same.

    VALUE alone would not do: it takes 1/2 for a date, and reads 1,200 by the computer's settings.
    """
    first, second = ("point", "comma") if decimal == "." else ("comma", "point")
    currency_or_percent = _among("RIGHT({unsigned})", _CURRENCIES + "%")
    infinite = ",".join(f'EXACT({{unsigned}},"{word}")' for word in INFINITY)
    return {
        "ascii": replaced("LOWER({trimmed})", LOOK_ALIKES.items()),
        "sign": 'IF(EXACT(LEFT({ascii}),"-"),-1,1)',
        "unsigned": f"MID({{ascii}},1+{_among('LEFT({ascii})', '+-')},LEN({{ascii}}))",
        "prefix": f'IF({_among("LEFT({unsigned})", _CURRENCIES)},1+EXACT(MID({{unsigned}},2,1)," "),0)',
        "suffix": f'IF({currency_or_percent},1+EXACT(LEFT(RIGHT({{unsigned}},2))," "),0)',
        "bare": "MID({unsigned},1+{prefix},MAX(LEN({unsigned})-{prefix}-{suffix},0))",
        "digits": 'LEFT({bare},FIND("e",{bare}&"e")-1)',
        "shape": shape_of("{digits}"),
        "exponent": 'IF(LEN({digits})=LEN({bare}),"0",MID({bare},LEN({digits})+2,LEN({bare})))',
        "exponent_shape": shape_of(f"MID({{exponent}},1+{_among('LEFT({exponent})', '+-')},9)"),
        "power": (
            f"IF(AND(LEN({{exponent_shape}})>0,LEN({{exponent_shape}})<5,LEN({_no_digits('{exponent_shape}')})=0),"
            'VALUE({exponent})-2*EXACT(RIGHT({unsigned}),"%"),"")'
        ),
        **_under("point", ".", ","),
        **_under("comma", ",", "."),
        "number": (
            f"IF({{is_number}},{{input}},IF(OR({infinite}),{{sign}}*9.9E+307,"
            f"IF(ISNUMBER({{by_{first}}}),{{by_{first}}},{{by_{second}}})))"
        ),
    }


def _under(name: str, mark: str, grouping: str) -> dict[str, str]:
    """The number if `mark` is the decimal mark."""
    whole, fraction, group = (f"{{{name}_{part}}}" for part in ("whole", "fraction", "group"))
    in_threes = (
        f"""AND({_among(group, grouping + " '")},MOD(LEN({whole}),4)>0,NOT(EXACT(LEFT({{digits}}),"0")),"""
        f'EXACT({whole},RIGHT(REPT({group}&"000",9),LEN({whole}))))'
    )
    valid = (
        'AND(ISNUMBER({power}),ISNUMBER(FIND("0",{shape})),'
        f"LEN({_no_digits(fraction)})=0,OR(LEN({group})=0,{in_threes}))"
    )
    digits = replaced("{digits}", ((separator, "") for separator in "., '"))
    return {
        f"{name}_whole": f'LEFT({{shape}},FIND("{mark}",{{shape}}&"{mark}")-1)',
        f"{name}_fraction": f"MID({{shape}},LEN({whole})+2,LEN({{shape}}))",
        f"{name}_group": f"LEFT({_no_digits(whole)})",
        # Moving the exponent keeps 83.7% on a cut at 0.837, which dividing by 100 would miss.
        f"by_{name}": f'IF({valid},IFERROR({{sign}}*VALUE({digits}&"E"&({{power}}-LEN({fraction}))),""),"")',
    }
