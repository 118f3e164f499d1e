from pathlib import Path

import pytest

import scorecard
from scorecard.config.locations import location
from scorecard.passwords import split_password, with_passwords_of, without_passwords
from tests.books import run

ODD = ["s3cret", "p@ss", "a/b:c", "a?b=c", "x#y z", "a@b/c", "p@ss?a=b", "@@", "1234", "é&ü;", "a, b", "12/34"]


@pytest.mark.parametrize("password", ODD)
@pytest.mark.parametrize("rest", ["host/risk", "host:5432/risk?user=me@corp", "/risk?host=/run/pg"])
def test_a_password_is_found_however_odd(password, rest):
    url, shown = f"postgresql://me:{password}@{rest}", f"postgresql://me@{rest}"
    assert split_password(url) == (shown, password, {})
    assert str(location(url)) == shown
    text = f"data:\n  url: {url}  # the warehouse\n  table: t\nrejects: {{url: '{url}', table: r}}\n"
    assert without_passwords(text) == text.replace(url, shown)
    assert with_passwords_of(text, without_passwords(text)) == text


@pytest.mark.parametrize("password", ODD)
def test_a_password_is_found_among_the_parameters(password):
    found = split_password(f"mysql://me@host:1/risk?password={password}&ssl=1")
    assert found == ("mysql://me@host:1/risk?ssl=1", None, {"password": password})


@pytest.mark.parametrize("url", ["postgresql://host:5432/risk?user=me@corp", "abfss://box@account/x", "hdfs:///a:b@c"])
def test_a_url_without_a_password_is_left_alone(url):
    assert split_password(url) == (url, None, {})


@pytest.mark.parametrize("url", ["mysql://me@host:3306/risk", "mysql://me@host:3306", "mysql://host", "mysql://h:1/x"])
def test_a_message_keeps_the_words_after_its_url(url):
    message = f"{url} cannot be read: Access denied for user 'me'@'localhost'."
    assert without_passwords(message) == message


def test_a_usage_error_shows_no_password():
    done = run("build", "config.yaml", "postgresql://me:s3cret@host/risk")
    assert "me@host" in done.stderr and "s3cret" not in done.stderr


@pytest.mark.parametrize("kind", [str, Path])
def test_a_url_in_the_wrong_place_shows_no_password(kind):
    url = kind("postgresql://me:s3cret@host/risk")
    for attempt in (lambda: scorecard.load(url), lambda: scorecard.fit(None, {"data": url})):
        with pytest.raises(scorecard.ScorecardError) as raised:
            attempt()
        assert "me@host" in str(raised.value) and "s3cret" not in str(raised.value)
