"""What each database needs in order to read a cell as Python does.

These are templates because transpiling keeps an expression's form but not its meaning for NaN, collations and
4-byte floats. `{0}` is the value.
"""

from dataclasses import dataclass
from typing import Literal

from scorecard.errors import ConfigError


@dataclass(frozen=True)
class Dialect:
    name: str
    sqlglot: str
    text: str
    """Any cell as text that compares character by character, whatever the column's collation."""
    number: str
    """A numeric cell as a double, or NULL for NaN. A 4-byte float goes by way of its shortest decimal."""
    fractional: str
    """Whether the cell's type is a float or a decimal. It may hold for whole numbers too."""
    double: str = "CAST({0} AS DOUBLE)"
    try_double: str | None = None
    """Text as a double or NULL, for databases that may work out a cast on rows that its CASE turns away."""
    is_numeral: str = ""
    """Whether a text is a plain number. Needed where `number` takes other text for 0 or NULL and does not fail."""
    has_nan: bool = True
    refuses_underflow: bool = False
    floor: str = "FLOOR({0})"
    """Of a number from 0 to 1e18."""
    whole: str = "CAST({0} AS BIGINT)"
    day_text: str = "{0}"
    """Any cell, such that `text` spells a date or a timestamp year first whatever the session's settings."""
    part: str = "SUBSTR({0}, {1}, {2})"
    trim: str = "TRIM({0}, {1})"
    trim_end: str = "RTRIM({0}, {1})"
    """Both take off any of the characters of `{1}`."""
    translates: bool = True
    lowers_ascii_only: bool = False
    concat: str | None = "||"
    character: str = "CHR({0})"
    escape: tuple[str, str] | None = None
    """The form of a literal, and of a UTF-16 unit within it. It is shorter than `character`."""
    ascii_literals: bool = False
    """A client of this database may read the file in another encoding, and then no accented level would match."""
    least: str | None = "LEAST"
    row_number: str = "ROW_NUMBER() OVER ()"
    fence: str = ""
    """A LIMIT and OFFSET that drop no row, but stop the planner from copying a step into every use of it."""
    folds_names: Literal["upper", "lower"] | None = None
    longest_name: int | None = None
    name_unit: Literal["bytes", "characters"] = "characters"

    def parsed(self, text: str) -> str:
        """A numeral as a double."""
        return (self.try_double or self.double).format(text)


_NUMERAL = "^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$"
_MYSQL_TYPE = "JSON_TYPE(JSON_EXTRACT(JSON_ARRAY({0}), '$[0]'))"
_TSQL_TYPE = "SQL_VARIANT_PROPERTY({0}, 'BaseType')"
_TSQL_TEXT = "NULLIF(CAST({0} AS VARCHAR(99)), '')"
_ORACLE_SIX_DIGITS = "TO_CHAR({0}, '9.99999EEEE')"

_ALL = (
    Dialect(
        "sqlite",
        "sqlite",
        text="CAST({0} AS TEXT)",
        number="{0}",
        fractional="TYPEOF({0}) = 'real'",
        double="CAST({0} AS REAL)",
        # The comparison turns text into a number only if all of it is one.
        is_numeral="CAST({0} AS NUMERIC) = {0}",
        has_nan=False,
        floor="CAST({0} AS INTEGER)",
        translates=False,
        lowers_ascii_only=True,
        character="CHAR({0})",
        least="MIN",
        fence="LIMIT -1 OFFSET 0",
    ),
    Dialect(
        "duckdb",
        "duckdb",
        text='CAST({0} AS VARCHAR) COLLATE "C"',
        number="NULLIF(CAST(CAST({0} AS VARCHAR) AS DOUBLE), 'NaN')",
        fractional="SPLIT_PART(TYPEOF({0}), '(', 1) IN ('FLOAT', 'DOUBLE', 'DECIMAL', 'INTEGER', 'BIGINT')",
    ),
    Dialect(
        "postgresql",
        "postgres",
        text='CAST({0} AS VARCHAR) COLLATE "C"',
        number="NULLIF(CAST(CAST({0} AS VARCHAR) AS DOUBLE PRECISION), 'NaN')",
        fractional="PG_TYPEOF({0}) IN ('real', 'double precision', 'numeric', 'integer', 'bigint')",
        double="CAST({0} AS DOUBLE PRECISION)",
        refuses_underflow=True,
        day_text="TO_JSON({0}) #>> '{{}}'",
        trim="TRIM(BOTH {1} FROM {0})",
        trim_end="TRIM(TRAILING {1} FROM {0})",
        lowers_ascii_only=True,
        escape=("U&'{0}'", "\\{0:04X}"),
        ascii_literals=True,
        fence="OFFSET 0",
        folds_names="lower",
        longest_name=63,
        name_unit="bytes",
    ),
    Dialect(
        "mysql",
        "mysql",
        # As text a BIT is its bytes, not its digits.
        text=f"CONVERT(IF({_MYSQL_TYPE} = 'BIT', CAST({{0}} AS UNSIGNED), {{0}}) USING utf8mb4)"
        " COLLATE utf8mb4_0900_bin",
        # A FLOAT is written with six digits, which stand for it only if they read back as it.
        number="CASE WHEN ABS({0}) > 1e38 THEN CAST({0} AS DOUBLE) WHEN CAST(CAST({0} AS CHAR) AS FLOAT) = {0}"
        " THEN CAST(CAST({0} AS CHAR) AS DOUBLE) ELSE CAST({0} AS DOUBLE) END",
        fractional=f"{_MYSQL_TYPE} IN ('DOUBLE', 'DECIMAL', 'INTEGER', 'UNSIGNED INTEGER')",
        is_numeral=f"REGEXP_LIKE({{0}}, '{_NUMERAL}')",
        has_nan=False,
        whole="CAST({0} AS SIGNED)",
        # Its TRIM takes off a whole string, not any of its characters.
        trim="REGEXP_REPLACE({0}, CONCAT('^[', {1}, ']+|[', {1}, ']+$'), '')",
        trim_end="TRIM(TRAILING {1} FROM {0})",
        translates=False,
        concat=None,
        ascii_literals=True,
        fence=f"LIMIT {2**63 - 1} OFFSET 0",
        longest_name=64,
    ),
    Dialect(
        "sqlserver",
        "tsql",
        text="CAST({0} AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2",
        number=f"CASE WHEN {_TSQL_TYPE} IN ('float', 'money', 'smallmoney')"
        f" OR {_TSQL_TYPE} = 'real' AND TRY_CAST({_TSQL_TEXT} AS REAL) <> TRY_CAST({{0}} AS REAL)"
        f" THEN CAST({{0}} AS FLOAT) ELSE CAST({_TSQL_TEXT} AS FLOAT) END",
        fractional=f"{_TSQL_TYPE} IN ('real', 'float', 'decimal', 'numeric', 'money', 'smallmoney')",
        double="CAST({0} AS FLOAT)",
        try_double="TRY_CAST({0} AS FLOAT)",
        has_nan=False,
        day_text="CONVERT(NVARCHAR(4000), {0}, 126)",
        part="SUBSTRING({0}, {1}, {2})",
        trim="TRIM({1} FROM {0})",
        trim_end="LEFT({0}, LEN({0}) + 1 - PATINDEX('%[^' + {1} + ']%', REVERSE({0}) + '#'))",
        translates=False,
        concat="+",
        character="NCHAR({0})",
        ascii_literals=True,
        least=None,
        row_number="ROW_NUMBER() OVER (ORDER BY (SELECT NULL))",
        longest_name=128,
    ),
    Dialect(
        "oracle",
        "oracle",
        text="TO_CHAR({0})",
        number="NULLIF(COALESCE(CASE WHEN DUMP({0}) LIKE 'Typ=100 %' THEN"
        f" CASE WHEN TO_BINARY_FLOAT({_ORACLE_SIX_DIGITS}) = {{0}} THEN TO_BINARY_DOUBLE({_ORACLE_SIX_DIGITS}) END"
        " END, TO_BINARY_DOUBLE({0})), BINARY_DOUBLE_NAN)",
        fractional="REGEXP_LIKE(DUMP({0}), '^Typ=(2|100|101) ')",
        double="TO_BINARY_DOUBLE({0})",
        whole="CAST({0} AS NUMBER(19))",
        day_text="JSON_VALUE(JSON_ARRAY({0}), '$[0]')",
        trim="LTRIM(RTRIM({0}, {1}), {1})",
        escape=("TO_CHAR(UNISTR('{0}'))", "\\{0:04X}"),
        ascii_literals=True,
        row_number="ROWNUM",
        fence="OFFSET 0 ROWS",
        folds_names="upper",
        longest_name=128,
        name_unit="bytes",
    ),
    Dialect(
        "snowflake",
        "snowflake",
        text="COLLATE(CAST({0} AS VARCHAR), '')",
        # A BOOLEAN has no cast to a double, and a double loses digits as text.
        number="NULLIF(COALESCE(AS_DOUBLE(TO_VARIANT({0})), TRY_TO_DOUBLE(CAST({0} AS VARCHAR))),"
        " CAST('NaN' AS DOUBLE))",
        fractional="TYPEOF(TO_VARIANT({0})) IN ('DOUBLE', 'DECIMAL', 'INTEGER')",
        try_double="TRY_TO_DOUBLE({0})",
        is_numeral=f"REGEXP_LIKE({{0}}, '{_NUMERAL}')",
        escape=("'{0}'", "\\u{0:04X}"),
        row_number="ROW_NUMBER() OVER (ORDER BY SEQ8())",
        folds_names="upper",
        longest_name=255,
    ),
    Dialect(
        "bigquery",
        "bigquery",
        text="COLLATE(CAST({0} AS STRING), '')",
        # By way of text, since a cast from BOOL or DATE does not compile even where it is never reached.
        number="SAFE_CAST(NULLIF(LOWER(CAST({0} AS STRING)), 'nan') AS FLOAT64)",
        fractional="TYPEOF({0}) IN ('FLOAT64', 'NUMERIC', 'BIGNUMERIC')",
        double="CAST({0} AS FLOAT64)",
        try_double="SAFE_CAST({0} AS FLOAT64)",
        whole="CAST({0} AS INT64)",
        is_numeral=f"REGEXP_CONTAINS({{0}}, '{_NUMERAL}')",
        escape=("'{0}'", "\\u{0:04X}"),
        longest_name=300,
    ),
    Dialect(
        "spark",
        "spark",
        text="CAST({0} AS STRING)",
        number="NANVL(CAST(CAST({0} AS STRING) AS DOUBLE), NULL)",
        fractional="TYPEOF({0}) RLIKE '^(float|double|decimal)'",
        is_numeral=f"{{0}} RLIKE '{_NUMERAL}'",
        trim="TRIM(BOTH {1} FROM {0})",
        trim_end="TRIM(TRAILING {1} FROM {0})",
        escape=("'{0}'", "\\u{0:04X}"),
        row_number="ROW_NUMBER() OVER (ORDER BY MONOTONICALLY_INCREASING_ID())",
    ),
)
DIALECTS = {dialect.name: dialect for dialect in _ALL}
_ALIASES = {"postgres": "postgresql", "pg": "postgresql", "sqlite3": "sqlite", "googlesql": "bigquery"}
_ALIASES |= {"tsql": "sqlserver", "mssql": "sqlserver"} | dict.fromkeys(("sparksql", "pyspark", "databricks"), "spark")


def find_dialect(name: str) -> Dialect:
    key = "".join(filter(str.isalnum, name.lower()))
    if (dialect := DIALECTS.get(_ALIASES.get(key, key))) is None:
        raise ConfigError(f"There is no SQL dialect '{name}'. Choose one of {', '.join(DIALECTS)}.")
    return dialect
