import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from tests.outside import need, need_package

# The tests already fill every core, and are too short for Java's slower compiler to pay. Workers inherit both.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared():
    """Public data sets that the project may not redistribute."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the public data sets in ../shared")
    return folder


@pytest.fixture(scope="session")
def spark():
    need(shutil.which("java"), "Java")
    sql = need_package("pyspark.sql")
    os.environ["PYSPARK_PYTHON"] = sys.executable
    settings = {"spark.ui.enabled": "false", "spark.log.level": "OFF", "spark.ui.showConsoleProgress": "false"}
    settings |= {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1"}
    session = sql.SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    yield session
    session.stop()
