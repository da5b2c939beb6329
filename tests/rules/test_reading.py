import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

from learning.errors import InputError
from learning.rules.readers.table_reader import (
    ReadOptions,
    iterate_warnings,
    read_table,
    read_test_table,
)
from learning.rules.rule import Term

CSV = "gap,foot,outcome\n1.5,left,Success\n,right foot,Miss\n-2,?,Success\n"
HEADER = """% Passes
@RELATION passes
@attribute gap real [0, 9]
@attribute 'foot' { left, 'right foot'}
@attribute outcome {Miss,Success,Unseen}
@data
"""
ARFF = HEADER + "1.5,left,Success\n?, 'right foot', Miss % late\n\n-2,?,Success\n"


def write_and_read(tmp_path, name, content, **options):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(tmp_path / name, ReadOptions(**options))


def assert_equals_sample(data):
    gap, foot = data.columns
    assert (gap.name, gap.categories, foot.name) == ("gap", None, "foot")
    assert foot.categories == ("left", "right foot")
    np.testing.assert_equal([gap.values, foot.values], [[1.5, np.nan, -2], [0, 1, np.nan]])
    assert (data.classes, data.labels.tolist()) == (("Miss", "Success"), [1, 0, 1])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", CSV),
        ("T.CSV", "\ufeff" + CSV.replace("\n", "\r\n")),
        ("t.csv", CSV.replace(",", ";")),
        ("t.tsv", CSV.replace(",", "\t")),
        ("t.csv", CSV.replace(",", " , ")),
        ("t.csv", CSV.replace("\n", ",,\n")),
        ("t.csv", CSV + "\n,,\n  \n"),
        ("t.csv", ",gap,foot,outcome\n0,1.5,left,Success\n1,NA,right foot,Miss\n2,-2,,Success"),
        ("t.csv", "Passes of Monday\n\n" + CSV),
        ("t.csv", "Passes,,\n,,\n" + CSV),
        ("t.csv", "# Monday, second half\n" + CSV),
        ("t.csv", "sep=;\n" + CSV.replace(",", ";")),
        ("t.csv", CSV.replace("-", "\N{MINUS SIGN}")),
        ("t.arff", ARFF),
        ("t.arff", ARFF.replace("?", "")),
        ("t.arff", HEADER + "{0 1.5, 2 Success}\n{0 ?, 1 'right foot'}\n{0 -2, 1 ?, 2 Success}"),
    ],
)
def test_every_dialect_gives_the_same_table(tmp_path, name, content):
    assert_equals_sample(write_and_read(tmp_path, name, content))


@pytest.mark.parametrize("text_type", ["str", "category"])
def test_parquet_gives_the_same_table_without_its_row_index(tmp_path, text_type):
    frame = pd.DataFrame(
        {
            "gap": np.array([1.5, np.nan, -2], np.float32),
            "foot": pd.array(["left", "right foot", None], text_type),
            "outcome": pd.array(["Success", "Miss", "Success"], text_type),
        },
        index=[7, 3, 9],
    )
    assert_equals_sample(write_and_read(tmp_path, "t.parquet", frame.to_parquet()))


def test_values_that_differ_only_in_spelling_get_a_warning(tmp_path):
    assert list(
        iterate_warnings(write_and_read(tmp_path, "t.csv", CSV + "1,Left.,Miss\n2,left,\n"))
    ) == [
        "rows omitted because they have no class: 1",
        "column 'foot' holds both 'Left.' and 'left', which count as different",
    ]


def test_read_options_select_and_type_the_columns(tmp_path):
    text = "outcome;id_a;unum;gap\n01;1;07;1,5\n1;2;7;2\n;3;7;3\n"
    options = {"class_column": "outcome", "ignore": ["id_*"], "nominal": ["unum"], "decimal": ","}
    data = write_and_read(tmp_path, "t.csv", text, **options)
    assert (data.classes, data.unlabelled_count) == (("01", "1"), 1)
    assert [column.categories for column in data.columns] == [("07", "7"), None]
    assert data.get_column("gap").values.tolist() == [1.5, 2]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.xlsx", CSV, "a suffix among"),
        ("t.csv", "", "first line must name the columns"),
        ("t.csv", "Passes\n1,left,Miss\n3,left,Miss\n", "line 2 is data"),
        ("t.csv", "foot,y\nleft,a\nfoot,y\nright,b\n", "line 1 is data, or is repeated below"),
        ("t.csv", 'x,y\n1,"a\n2,b\n3,"a\n4,b\n', "line 2 has an unclosed quote"),
        ("t.csv", "x,y\n" + "1,a\n" * 300 + '2,"b\n1,a\n', "line 302 has an unclosed quote"),
        ("t.csv", "x,y\n10.05 m,a\n3 m,b\n", "'x' looks numeric.*row 1 holds '10.05 m'"),
        ("t.csv", "x,y\n456,a\n2.672,b\n", "'x' is ambiguous: data row 2"),
        ("t.arff", HEADER + "1,left,Miss,{-1}", "line 7: row weight: expected a number"),
        ("t.arff", HEADER + "1,left,Miss,{0}", "weights must not be negative or all zero"),
        ("t.arff", HEADER + "1,'left,Miss", "line 7: .*unclosed quote"),
        ("t.arff", HEADER.encode() + b"1,l\xe9ft,Miss", "line 7: not UTF-8"),
        ("t.csv", "1,2,Miss\n3,4,Success\n", "first line must name the columns"),
        ("t.csv", "gap,outcome\n", "no row has a value in the class column 'outcome'"),
        ("t.csv", CSV.replace("foot,o", "gap,o"), "2 columns are named 'gap'"),
        ("t.csv", CSV.replace("foot,o", ",o"), "column 2 has values but no name"),
        ("t.csv", CSV + "1,Miss\n", "Expected 3 columns, got 2"),
        ("t.csv", CSV.encode("utf-16"), "UTF-8"),
        ("t.csv", CSV.replace(",", ";").replace("1.5", "1,5"), "'gap'.*'1,5'.*--decimal-comma"),
        ("t.csv", "x,y\n1,a\n2,a\n3,b\n4,b\n5,a\nsix,b\n", "'x' looks numeric.*row 6 holds 'six'"),
        ("t.csv", "x,y\n" + "".join(f"1,{n}\n" for n in range(99)), "'y' has 99 different"),
        ("t.arff", ARFF.replace("1.5,left", "1.5,head"), "'foot' holds 'head'"),
        ("t.arff", HEADER + "far,left,Miss", "'gap' is declared numeric, but holds 'far'"),
        ("t.arff", HEADER + "1,left", "line 7: 2 values for 3 attributes"),
        ("t.arff", HEADER + "{9 1}", "line 7: expected pairs"),
        ("t.arff", HEADER, "no rows"),
        ("t.arff", ARFF.replace("real", "relational"), "'gap' has the unsupported type"),
        ("t.parquet", CSV, "[Pp]arquet"),
        ("t.parquet", pd.DataFrame({"path": [[1]], "y": ["a"]}).to_parquet(), "'path' holds list"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_an_invalid_table_is_rejected_with_the_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        write_and_read(tmp_path, name, content)


@pytest.mark.parametrize(
    ("cells", "decimal", "expected"),
    [
        (["1.125", "2", "30.375"], None, [1.125, 2, 30.375]),
        (['"1,250.5"', "7"], None, [1250.5, 7]),
        (["1 250", "7"], None, [1250, 7]),
        (['"2,672"', "456"], ".", [2672, 456]),
        (["2.672", "456"], ",", [2672, 456]),
        (['"1.250,5"', "7"], ",", [1250.5, 7]),
    ],
)
def test_thousands_separators_are_read_where_unambiguous(tmp_path, cells, decimal, expected):
    text = "x,y\n" + "".join(f"{cell},a\n" for cell in cells)
    assert (
        write_and_read(tmp_path, "t.csv", text, decimal=decimal).get_column("x").values.tolist()
        == expected
    )


def test_another_column_establishes_the_decimal_point(tmp_path):
    data = write_and_read(tmp_path, "t.csv", "x;z;y\n2.672;0.5;a\n456;1;b\n")
    assert data.get_column("x").values.tolist() == [2.672, 456]


def test_codes_and_ranges_stay_nominal(tmp_path):
    data = write_and_read(tmp_path, "t.csv", "age,seat,y\n10-19,2B,a\n20-29,3A,b\n")
    assert [column.categories for column in data.columns] == [("10-19", "20-29"), ("2B", "3A")]


def test_an_unnamed_text_column_is_kept(tmp_path):
    data = write_and_read(tmp_path, "t.csv", ",x,y\nleft,1,a\nright,2,b\n")
    assert data.get_column("column_1").categories == ("left", "right")
    assert list(iterate_warnings(data)) == ["the unnamed first column was named 'column_1'"]


@pytest.mark.parametrize("store_pandas_metadata", [True, False])
def test_integer_categories_in_parquet_are_nominal(tmp_path, store_pandas_metadata):
    table = pa.table(pd.DataFrame({"unum": pd.Categorical([7, None, 2]), "y": list("aba")}))
    table = table if store_pandas_metadata else table.replace_schema_metadata()
    pyarrow.parquet.write_table(table, tmp_path / "t.parquet")
    column = read_table(tmp_path / "t.parquet").get_column("unum")
    assert column.categories == ("2", "7")
    assert column.satisfies(Term("unum", value="7")).tolist() == [True, False, False]
    assert column.satisfies(Term("unum", at_most=4.5)).tolist() == [False, False, True]


def test_a_test_table_matches_categories_and_classes_by_value(tmp_path):
    training = write_and_read(tmp_path, "t.csv", "unum,y\n2,0\n7,1\n", nominal=["unum"])
    (tmp_path / "test.csv").write_text("unum,y\n7.0,1.0\n9.0,0.0\n")
    test = read_test_table(tmp_path / "test.csv", training)
    np.testing.assert_equal(test.get_column("unum").values, [1, np.nan])
    assert (test.classes, test.labels.tolist()) == (("0", "1"), [1, 0])


def test_a_column_is_found_in_another_letter_case(tmp_path):
    options = {"class_column": "outcome", "ignore": ["id"]}
    training = write_and_read(tmp_path, "a.csv", "OUTCOME,ID,Gap\nyes,1,2\nno,2,3\n", **options)
    assert (training.class_column, [column.name for column in training.columns]) == (
        "OUTCOME",
        ["Gap"],
    )
    (tmp_path / "b.csv").write_text("gap,outcome\n5,no\n")
    assert read_test_table(tmp_path / "b.csv", training).get_column("Gap").values.tolist() == [5]


def test_sparse_rows_have_weights(tmp_path):
    data = write_and_read(tmp_path, "t.arff", HEADER + "{0 1}, {2.5}\n{}\n{2 Success},{0}")
    assert (data.weights.tolist(), data.get_column("gap").values.tolist()) == ([2.5, 1], [1, 0])


@pytest.fixture
def small_arff_batches(monkeypatch):
    monkeypatch.setattr("learning.rules.readers.arff.BATCH_ROW_COUNT", 2)


@pytest.mark.usefixtures("small_arff_batches")
def test_arff_categories_and_omitted_values_are_consistent_across_batches(tmp_path):
    header = "@attribute x real\n@attribute word string\n@attribute y {a}\n@data\n"
    data = write_and_read(tmp_path, "t.arff", header + "1,v,a\n?,u,a\n{}\nNA,'v',a\n1e3,?,a\n")
    x, word = data.columns
    assert word.categories == ("v", "u", "0")
    np.testing.assert_equal(x.values, [1, np.nan, 0, np.nan, 1000])
    np.testing.assert_equal(word.values, [0, 1, 2, 0, np.nan])


@pytest.mark.usefixtures("small_arff_batches")
def test_an_invalid_arff_value_in_a_later_batch_is_rejected_with_its_line(tmp_path):
    with pytest.raises(InputError, match="line 12: column 'gap' is declared numeric"):
        write_and_read(
            tmp_path, "t.arff", HEADER + "1,left,Miss\n" * 3 + "% note\n\nfar,left,Miss\n"
        )


@pytest.fixture
def small_expansion_limit(monkeypatch):
    monkeypatch.setattr("learning.rules.readers.limits.MIN_EXPANSION_BYTES", 1_000_000)


@pytest.mark.usefixtures("small_expansion_limit")
@pytest.mark.parametrize(
    ("value", "row_count", "is_categorical"),
    [(0, 200_000, False), ("x" * 10_000, 2000, False), ("x" * 10_000, 2000, True)],
    ids=["rows", "text", "categories"],
)
def test_the_expansion_of_parquet_is_bounded(tmp_path, value, row_count, is_categorical):
    frame = pd.DataFrame({"x": [value] * row_count, "y": 1})
    frame = frame.astype("category") if is_categorical else frame
    with pytest.raises(InputError, match="expands past the limit"):
        write_and_read(tmp_path, "t.parquet", frame.to_parquet(compression="zstd"))


@pytest.mark.usefixtures("small_expansion_limit")
def test_the_expansion_of_sparse_arff_is_bounded(tmp_path):
    header = "".join(f"@attribute a{index} real\n" for index in range(200))
    with pytest.raises(InputError, match="expands past the limit"):
        write_and_read(tmp_path, "t.arff", header + "@data\n" + "{}\n" * 2000)
