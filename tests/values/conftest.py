from tests.readers import book, content, load, typed, values  # noqa: F401
