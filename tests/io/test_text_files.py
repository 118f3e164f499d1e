import bz2
import csv
import gzip
import lzma
import zipfile

import numpy as np
import pandas as pd
import pytest

from scorecard.config.data import FileOptions
from scorecard.errors import ConfigError, DataError
from scorecard.io.files import read_table
from scorecard.io.text import batches as text_batches


def saved(frame, **options):
    return frame.to_csv(index=False, **{"lineterminator": "\n"} | options)


def with_line(frame, number, line):
    lines = saved(frame).splitlines()
    return "\n".join([*lines[: number - 1], line, *lines[number - 1 :], ""])


WAYS = {
    "semicolons and decimal commas": lambda book: saved(book, sep=";", decimal=","),
    "quoted decimal commas": lambda book: saved(book, decimal=","),
    "tabs": lambda book: saved(book, sep="\t"),
    "pipes": lambda book: saved(book, sep="|"),
    "CRLF": lambda book: saved(book, lineterminator="\r\n"),
    "CR": lambda book: saved(book, lineterminator="\r"),
    "BOM": lambda book: "\ufeff" + saved(book),
    "all quoted": lambda book: saved(book, quoting=csv.QUOTE_ALL),
    "spaces after separators": lambda book: saved(book, sep="|", quoting=csv.QUOTE_ALL).replace("|", ", "),
    "quoted line breaks": lambda book: saved(book.assign(note='one, "two"\nthree')),
    "empty rows": lambda book: with_line(book, 9, "\n,,,,,,\n  \n,,") + ",,,,,,\n\n",
    "trailing separators": lambda book: saved(book, lineterminator=",,\n"),
    "trailing separators on some rows": lambda book: saved(book).replace("1\n", "1,\n"),
    "trailing separator on the header": lambda book: saved(book).replace("\n", ",\n", 1),
    "titles": lambda book: "Loans; 2020\nTarget:,y\n\n" + saved(book),
    "a second header": lambda book: "X1,X2,X3,X4,X5,X6,X7\n" + saved(book),
    "a separator hint": lambda book: "sep=;\n" + saved(book, sep=";"),
    "notes": lambda book: with_line(book, 9, "Outside policy\n-----\nNorth") + "\nTotal lent: 4602961",
    "no last line end": lambda book: saved(book).rstrip(),
}


@pytest.fixture(params=["one batch", "many batches"])
def path(request, tmp_path, monkeypatch):
    if request.param == "many batches":
        monkeypatch.setattr(text_batches, "BATCH_CHARACTERS", 2000)
    return tmp_path / "loans.csv"


@pytest.mark.parametrize("way", WAYS)
def test_a_text_file_reads_as_the_clean_frame(load, content, book, path, way):
    path.write_bytes(WAYS[way](book).encode())
    assert content(load(path, date="applied")) == content(load(book, date="applied"))


@pytest.mark.parametrize(
    ("encoding", "cities"),
    [
        ("utf-8", ["€5 plan", "côté"]),
        ("utf-16", ["Zürich", "北京"]),
        ("cp1252", ["Zürich", "Orléans"]),
        ("utf-16-le", ["Zürich", "Bonn"]),
        ("gb18030", ["自有住房", "租房"]),
        ("cp1251", ["аренда", "ипотека"]),
        ("cp932", ["賃貸", "持ち家"]),
        ("cp949", ["전세", "월세"]),
        ("cp1250", ["własne", "wynajęte"]),
        ("cp1253", ["ενοίκιο", "ιδιόκτητο"]),
    ],
)
def test_the_usual_encodings_are_recognised(load, book, path, encoding, cities):
    path.write_bytes(saved(book.assign(city=cities * 150)).encode(encoding))
    assert set(load(path).applicants.columns["city"].levels) == set(cities)


@pytest.mark.parametrize("others", [0, 3000])
@pytest.mark.parametrize(
    ("encoding", "word"),
    [("cp1252", word) for word in ("Orléans", "Müller", "Größe", "AÇÃO", "hyvää", "O’Neil", "°C", "€5", "£100", "1–5")]
    + [("gb18030", word) for word in ("男", "租房", "A类", "app渠道")],
)
def test_one_word_outside_ascii_settles_the_encoding(tmp_path, encoding, word, others):
    path = tmp_path / "loans.csv"
    path.write_bytes((f"city,y\n{word},1\n" + "Bonn,0\n" * others).encode(encoding))
    assert read_table(path, FileOptions(), ["y"]).ids("city")[0] == word


def test_the_first_accent_may_come_late(tmp_path):
    path = tmp_path / "loans.csv"
    path.write_bytes(("city,y\n" + "Bonn,0\n" * 200_000 + "Condé,1\n").encode("cp1252"))
    assert read_table(path, FileOptions(), ["y"]).ids("city").iloc[-1] == "Condé"


def test_options_name_what_cannot_be_recognised(load, book, path):
    text = "y\n" + saved(book.assign(city=["Омск", "Тула"] * 150), sep="~")
    path.write_bytes(text.encode("cp1251"))
    population = load(path, encoding="cp1251", separator="~", header_row=2)
    assert population.applicants.columns["city"].levels == ("Омск", "Тула")
    with pytest.raises(DataError, match=r"data\.encoding"):
        load(path, encoding="utf-8")


@pytest.mark.parametrize("option", [{"encoding": "klingon"}, {"separator": "::"}, {"header_row": 999}])
def test_an_impossible_option_is_named(load, book, path, option):
    path.write_bytes(saved(book).encode())
    with pytest.raises(ConfigError, match=f"data.{next(iter(option))}"):
        load(path, **option)


@pytest.mark.parametrize("packer", [gzip, bz2, lzma])
def test_a_compressed_file_is_read_whole_or_refused(load, content, book, path, packer):
    packed = packer.compress(saved(book).encode())
    path.write_bytes(packed)
    assert content(load(path)) == content(load(book))
    path.write_bytes(packed[:-40])
    with pytest.raises(DataError, match="truncated"):
        load(path)


def test_bzip2_is_known_by_its_content_at_any_level(load, content, book, path):
    path.write_bytes(bz2.compress(saved(book).encode(), compresslevel=1))
    assert content(load(path)) == content(load(book))


@pytest.mark.parametrize(("packed", "problem"), [(bz2.compress(b""), "is empty"), (b"BZh9" + bytes(99), "damaged")])
def test_an_empty_or_damaged_bzip2_file_is_called_that(load, path, packed, problem):
    path.write_bytes(packed)
    with pytest.raises(DataError, match=problem):
        load(path)


def test_a_zip_must_hold_one_file(load, content, book, path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("loans.csv", saved(book))
        archive.writestr("__MACOSX/._loans.csv", "")
    assert content(load(path)) == content(load(book))
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("more.csv", "")
    with pytest.raises(DataError, match=r"'loans\.csv', 'more\.csv'"):
        load(path)


@pytest.mark.parametrize("number", [2, 150, 302])
@pytest.mark.parametrize(("line", "fields"), [("1,2,3", 3), ("1,2,3,4,5,6,0,8", 8)])
def test_a_ragged_row_is_an_error_with_its_line(load, book, path, number, line, fields):
    path.write_bytes(with_line(book, number, line).encode())
    with pytest.raises(DataError, match=f"line {number}: the row has {fields} fields, but the header has 7"):
        load(path)


@pytest.mark.parametrize("later", ["a", '"b'])
def test_a_stray_quote_never_swallows_rows(load, path, later):
    path.write_text("y,note\n" + "0,a\n1,a\n" * 50 + '1,"oops\n' + "0,a\n" * 5 + f"1,{later}\n0,a\n")
    with pytest.raises(DataError, match="line 102: a quote opens"):
        load(path)


def test_a_quote_inside_a_value_is_text(load, path):
    path.write_text("y,item\n" + "0,sofa\n1,sofa\n" * 50 + '1,40" screen\n')
    assert load(path).applicants.columns["item"].levels == ('40" screen', "sofa")


def test_an_error_gives_the_line_as_an_editor_counts_it(load, book, path):
    book = book.astype(object)
    book.loc[0, "city"], book.loc[200, "income"] = "two\nlines", "12O00"
    path.write_bytes(("Title\n" + with_line(book, 9, "\n,,,,,,")).encode())
    with pytest.raises(DataError, match=r"loans\.csv, line 206, column 'income': '12O00'"):
        load(path)


def test_an_outcome_is_not_taken_for_the_header(load, book, path):
    path.write_bytes(saved(book.assign(y=["good", "bad"] * 150)).encode())
    with pytest.raises(ConfigError, match=r"data\.target names 'bad'"):
        load(path, target="bad")


@pytest.mark.parametrize(("text", "message"), [("", "is empty"), ("x,y\n", "no rows"), ("\0\1", "not a text")])
def test_a_file_without_data_says_so(load, path, text, message):
    path.write_text(text)
    with pytest.raises(DataError, match=message):
        load(path)


def test_ids_keep_their_zeros_and_digits(path):
    ids = ["007", "12345678901234567890123", "1.50", *map(str, range(2000))]
    path.write_text("id,x\n" + "".join(f"{one},1\n" for one in ids))
    assert read_table(path, FileOptions(), ["x"]).ids("ID").tolist() == ids


def test_an_applicant_of_whom_nothing_is_known_can_be_kept(path):
    path.write_text("a,b\n1,2\n,\n\n3,4\n")
    table = read_table(path, FileOptions(), ["a", "b"], keep_empty_rows=True)
    assert (len(table), table.place(2)) == (3, "line 5")


@pytest.mark.slow
@pytest.mark.parametrize("last", ["NA", "nan", "NAN", "$1,200.50", "(3)", " 4 ", "inf", "1e3", "0x1F"])
@pytest.mark.parametrize("form", ["{:.0f}", "{:.2f}", "{:05.0f}", "{:.3f}"])
def test_converting_in_batches_agrees_with_the_grammar(load, content, tmp_path, monkeypatch, form, last):
    def outcome(source):
        try:
            population = load(source)
        except DataError as error:
            return str(error).partition("column")[2]
        return content(population), population.description.columns

    monkeypatch.setattr(text_batches, "BATCH_CHARACTERS", 8000)
    cells = [form.format(number) for number in np.random.default_rng(0).uniform(1, 9000, 1999)]
    frame = pd.DataFrame({"x": [*cells, last], "y": [0, 1] * 1000})
    (tmp_path / "loans.csv").write_text(saved(frame))
    assert outcome(tmp_path / "loans.csv") == outcome(frame)


def test_an_encoding_other_than_utf8_is_remarked_on(path):
    for encoding, remarks in [("utf-8-sig", []), ("cp1251", ["Read loans.csv in the encoding cp1251."])]:
        path.write_bytes("home,y\nаренда,1\nсобственность,0\n".encode(encoding))
        assert list(read_table(path, FileOptions(), ["y"]).remarks.values()) == remarks


def test_notes_are_counted(book, path):
    path.write_bytes(WAYS["notes"](book).encode())
    (remark,) = read_table(path, FileOptions(), ["y"]).remarks.values()
    assert remark == "Skipped 4 lines of loans.csv with only a note, such as 'Outside policy'."


@pytest.mark.parametrize("last", ["A17", "A17\n", "Ann", "Ann Le", "Ann Lee,3", 'Ann Lee,3,"re', "Ann Lee;3;rent\n"])
def test_a_last_row_that_is_cut_off_is_no_note(path, last):
    path.write_text("name,x,home\n" + "Bo Ek,1,own\n" * 5 + last)
    with pytest.raises(DataError, match="line 7: "):
        read_table(path, FileOptions(), ["x"])


@pytest.mark.parametrize("separator", [" ", "§"])
def test_spaces_or_any_named_character_can_separate(load, content, book, path, separator):
    path.write_bytes(saved(book.assign(city=book.city + separator + "x"), sep=separator).encode())
    named = {"separator": separator} if separator != " " else {}
    assert content(load(path, **named)) == content(load(book.assign(city=book.city + separator + "x")))


@pytest.mark.parametrize("text", ["x    y\n10   1\n200  0\n", "x~y\n1~0\n"])
def test_an_unknown_separator_is_named_as_the_cause(load, path, text):
    path.write_text(text)
    with pytest.raises(DataError, match=r"data\.separator"):
        load(path)


def test_a_file_without_a_header_says_so(load, book, path):
    path.write_bytes(saved(book, header=False).encode())
    with pytest.raises(DataError, match="seems to have no header"):
        load(path)


@pytest.mark.parametrize("seed", range(10))
def test_uneven_rows_and_notes_never_move_or_lose_a_row(path, seed):
    random = np.random.default_rng(seed)
    forms = ["{},a", "{},a,", "{},a,,", '{}, "a, b, c, d"', '{},"a\nb"', "\n{},a", "a note\n{},a", "  \n{},a,"]
    lines = [forms[k].format(n) for n, k in enumerate(random.choice(8, 900, p=random.dirichlet([0.5] * 8)))]
    path.write_text("id,x\n" + "\n".join(lines))
    table = read_table(path, FileOptions(), ["id", "x"])
    assert table.ids("id").tolist() == list(map(str, range(900)))
    assert set(table.ids("x")) <= {"a", "a, b, c, d", "a\nb"}


def test_a_padded_quote_is_never_split_between_columns(path):
    path.write_text('id,x,\n1,a,\n2,a,\n3, "a, b"\n')
    with pytest.raises(DataError, match="spaces before quotes"):
        read_table(path, FileOptions(), ["x"])
