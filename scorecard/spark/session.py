"""The SparkSession, and Spark's failures in our words."""

import os
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from scorecard.errors import ConfigError, DataError, ScorecardError

_NO_CONNECT = (
    "engine: spark does not support Spark Connect. Use a classic SparkSession, with SPARK_REMOTE unset, "
    "or score with the Spark SQL export."
)


def session(master: str | None) -> Any:
    """The active session, or a new one on `master`, or else on Spark's own default."""
    try:
        from pyspark.sql import SparkSession, is_remote
    except ImportError:
        raise ConfigError('engine: spark needs PySpark. Install the extra: pip install ".[spark]".') from None
    # It concerns Spark's own conversions to and from pandas, which we do not use.
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
    # Asked first, since a Connect session is not among the classic ones.
    if is_remote() or "SPARK_REMOTE" in os.environ or (master or "").startswith("sc://"):
        raise ConfigError(_NO_CONNECT)
    if active := SparkSession.getActiveSession():
        return classic(active)
    if (master or "local").startswith("local"):
        # Or the workers would take whichever Python is first on the path.
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    # The sample of a wide table outgrows Spark's 1 GB. Any spark.driver.memory of the user's wins over this.
    os.environ.setdefault("SPARK_DRIVER_MEMORY", "4g")
    builder = SparkSession.builder.appName("scorecard").config("spark.ui.showConsoleProgress", "false")
    builder = builder.config("spark.log.level", "OFF").config("spark.driver.maxResultSize", "0")
    try:
        started = (builder.master(master) if master else builder).getOrCreate()
    except Exception as error:
        raise ConfigError(
            f"Spark did not start: {_cause(error)}. It needs Java 17 or later; check spark.master."
        ) from None
    return classic(started)


def classic(session_or_frame: Any) -> Any:
    if "connect" in type(session_or_frame).__module__:
        raise ConfigError(_NO_CONNECT)
    return session_or_frame


@contextmanager
def spark_errors(source: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if _jvm_gave_out(error):
            raise DataError(
                f"Spark's JVM stopped or ran out of memory on {source}. "
                "Raise spark.driver.memory, or on a cluster spark.executor.memory."
            ) from None
        if not type(error).__module__.startswith(("pyspark", "py4j")):
            raise
        # One of ours that was raised on an executor arrives as text.
        if ours := re.findall(r"scorecard\.errors\.\w+: (.*)", str(error)):
            raise ScorecardError(ours[-1]) from None
        if absent := re.search(r"ModuleNotFoundError: No module named '(.+)'", str(error)):
            raise ConfigError(
                f"The Python on Spark's executors has no module '{absent[1]}'. "
                "Install this package there, or set PYSPARK_PYTHON to a Python that has it."
            ) from None
        raise DataError(f"Spark failed on {source}: {_cause(error)}.") from None


def _jvm_gave_out(error: Exception) -> bool:
    if isinstance(error, ConnectionError) or type(error).__name__ in ("Py4JError", "Py4JNetworkError"):
        return True
    try:
        return "java.lang.OutOfMemoryError" in str(error)
    except Exception:  # The text of a Java error is fetched from the JVM.
        return True


def _cause(error: Exception) -> str:
    """The innermost line of a Python or else a Java stack trace that says anything."""
    causes = re.findall(r"(?m)^[\w.]*[a-z]Error\b.*", str(error)) if "Traceback" in str(error) else []
    causes = causes or re.findall(r"Caused by: [\w.$]+: (.*)", str(error))
    return str(causes[-1] if causes else str(error).strip().partition("\n")[0])[:400].rstrip(". ")
