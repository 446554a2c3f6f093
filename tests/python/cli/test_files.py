"""The files that `verify` and `sweep --from` read."""

import gzip
import io
import json

import numpy as np
import pandas as pd
import pytest

import nimgames as ng
from nimgames._cli.game_lists import read_games
from nimgames._cli.value_files import Choices, read_values
from nimgames._reading import source

DAWSON = [(0, 0), (1, 1), (2, 1), (3, 2)]


def terms(path, **flags):
    return [term[1:] for term in read_values(path, Choices(**flags)).terms]


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "file").write_bytes(text.encode(encoding))
        return tmp_path / "file"

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "# Misère\r\n\r\n3 0\r\n4\t\t7 # new\r\n",
        "n a(n)\r3 0\r4 7",
        'A002188: values, 2024 edition\n"heap";"value"\n"3";"0"\n;\n 4 ; 7;\n',
        "heap,value\n3,0\n4, 7\n\x1a",
    ],
)
def test_b_files_are_read_as_people_save_them(text, encoding, saved):
    assert terms(saved(text, encoding)) == [(3, 0), (4, 7)]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("1 0\n2\n", 2),
        ("1 0\n1 0\n", 2),
        ("1,000 5\n", 1),
        ("1 0\nend\n", 2),
        ("O 0\n1 1\n", 1),
        ("(0,5)\n1 1\n", 1),
        ("a(0)=5\n1 1\n", 1),
        ("\n1 1.5\n", 2),
        ("\0", 1),
    ],
)
def test_an_ambiguous_b_file_is_refused_with_its_line(text, line, saved):
    with pytest.raises(ValueError, match=f"line {line}:"):
        terms(saved(text))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "# mine\r\n0.77\r\n\r\n 0,07 # Dawson\r\nsubtraction:1,3\r\n",
        "Code\n0.77\tKayles\t12\n0,07   Dawson's Kayles\nsubtraction:1,3,\n",
        'game;code\nKayles;0.77\nDawson;"0,07"\n;\nmine;subtraction:1,3\n',
        '0.77,Kayles\n"0,07";34\nsubtraction:1,3',
    ],
)
def test_lists_of_games_are_read_as_people_save_them(text, encoding, saved):
    assert list(read_games(saved(text, encoding))) == ["0.77", "0,07", "subtraction:1,3"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("0.77\n4\n", 2),
        ("0.77 0.07\n", 1),
        *[
            (text, 1)
            for text in ["subtraction:1 3 4", "subtraction:1\t3", "0. 77", "0.3 [37]", "kayles nim", "Nim games to try"]
        ],
        ("kayels\n0.7\n", 1),
        ("code,n\n0,77,12\n", 2),
        ("0.7,7\n", 1),
    ],
)
def test_an_ambiguous_list_is_refused_with_its_line(text, line, saved):
    with pytest.raises(ValueError, match=f"line {line}:"):
        list(read_games(saved(text)))


@pytest.mark.parametrize(
    "text",
    [
        "0\n1\n1\n2\n",
        "Dawson\n\n0\n1\n1\n2",
        "value\n0\n1\n1\n2",
        "0, 1, 1, 2, ...",
        "A002187\n0,1,1,\n2\n",
        "0 1 1 2",
        "[0, 1, 1, 2]",
        "[[0, 0], [1, 1], [2, 1.0], [3, 2]]",
        '[{"g": 0, "n": 0}, {"g": 1, "n": 1}, {"g": 1, "n": 2}, {"g": 2, "n": 3}]',
        "4 sparse values\n0,0\n1,1\n2,1\n3,2",
        '"4 values"\n#2024\n0,0\n1,1\n2,1\n3,2',
        "g,n,\n0,0,7\n1,1,8\n1,2,9\n2,3,6",
        "heap,value,,\n0,0,,\n1,1,,\n2,1,,\n3,2,,",
        "value,\n0,\n1,\n1,\n2,",
        "Grundy values\n0 0\n1,1\n2|1\n'3';\t'2'",
        'heap,value\n"0,0"\n1 1\n2,1,\n3,2',
        "Report 2024,,\n,,\nValues,,\nnote,Grundy value,Heap\n,-,-\nok,0,0\n#N/A,1,1\n,1,2\n#1 of all,2,3\n",
        'heap,value,note\n0,0,"two\n# lines"\n1,1,"see #2, or 3"\n2,1,#REF!\n3,2',
        "sep=:\ngrundy:heap\n0:0\n1:1\n1:2\n2:3",
        "# Dawson\n```\n| g | n |\n|--:|:-:|\n| 0 | 0 |\n| 1 | 1 |\n| 1 | 2 |\n| 2 | 3 |\n```",
        "#offset 0\n#Guy and Smith, 1956\n#####\n#NOTE! new\n0 0\n1 1\n# 2 9\n2 1\n3 2",
        "0.000 0.000\n1.000 1.000\n2.000 1.000\n3.000 2.000",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_values_are_read_in_any_layout(text, encoding, saved):
    path = saved(text, encoding)
    assert terms(path) == DAWSON
    path.write_bytes(gzip.compress(path.read_bytes()))
    assert terms(path) == DAWSON


@pytest.mark.parametrize(
    "write",
    [
        lambda path, table: np.savetxt(path, table),
        lambda path, table: np.savetxt(path, table[:, 1]),
        lambda path, table: np.savetxt(path, table[:, ::-1], delimiter=",", header="grundy heap"),
        lambda path, table: np.save(path, np.asfortranarray(table, ">f8")),
        lambda path, table: pd.Series(table[:, 1]).to_csv(path),
        lambda path, table: pd.DataFrame({"value": table[:, 1]}).to_csv(path, sep="\t"),
        lambda path, table: pd.DataFrame(table, [7, 5, 3, 1], ["n", "g"]).to_csv(path),
    ],
)
def test_what_numpy_and_pandas_write_is_read(write, tmp_path):
    write(tmp_path / "file.npy", np.array(DAWSON))
    assert terms(tmp_path / "file.npy") == DAWSON


def test_floats_are_exact(saved):
    assert terms(saved("9007199254740993.0 1\n1.0000000000000000001e+19 2")) == [(2**53 + 1, 1), (10**19 + 1, 2)]


@pytest.mark.parametrize(
    ("text", "line", "flag", "flags", "found"),
    [
        ("0 5 7\n1 6 8", 1, "--column", {"column": "3"}, [(0, 7), (1, 8)]),
        ("0,5,7,\n1,6,8,", 2, "--column", {"column": "2"}, [(0, 5), (1, 6)]),
        ("n,normal,misere\n2,5,7", 1, "--column", {"column": "Misere"}, [(2, 7)]),
        ("n,value,grundy\n2,5,7", 1, "--column", {"column": "value"}, [(2, 5)]),
        ("grundy,stones\n0,4", 1, "--heap-column", {"heap_column": "stones"}, [(4, 0)]),
        (",stones,value\n0,4,9", 1, "--first", {"first": 4}, [(4, 9)]),
        ("0 0\n1 1\n1 2", 3, "--column", {"column": "1", "heap_column": "2"}, [(0, 0), (1, 1), (2, 1)]),
        ("0,\n1,", 1, "--column", {"column": "1"}, [(0, 0), (1, 1)]),
        ("-1 0\n0 1", 1, "--offset", {"offset": 1}, [(0, 0), (1, 1)]),
    ],
)
def test_a_refusal_names_the_flag_that_settles_it(text, line, flag, flags, found, saved):
    with pytest.raises(ValueError, match=f"line {line}: .*{flag}"):
        terms(saved(text))
    assert terms(saved(text), **flags) == found


@pytest.mark.parametrize("header", ["", "heap,value\n"])
@pytest.mark.parametrize(
    "row",
    [
        *["#REF!,9", "#N/A 9", "#DIV/0!;9", "#BEZUG!,9", "#NAME?", "####,9", "#1,9", "#1 9", "#lost,9", "1,#REF!"],
        *["1,", ",9", "1,nan", "NaN,NaN", "1,9,9", "1.000,9", "1,1e999999999", "1,1.0000000000000000000000000000001"],
    ],
)
def test_a_damaged_row_is_never_skipped(header, row, saved):
    for text in (f"{header}0,0\n{row}\n2,1\n", f"{header}{row}\n2,1\n"):
        with pytest.raises(ValueError, match=r"line \d: "):
            terms(saved(text))


@pytest.mark.parametrize(
    "text",
    ["NaN\n1\n1", "O\n1\n1", "0\n#REF!\n1", "0\n#1\n1", "heap\n0\n1", "heap,value\n0\n1", 'n,g,note\n0,0,"a\n1,9,"b"'],
)
def test_values_that_could_be_shifted_or_lost_are_refused(text, saved):
    with pytest.raises(ValueError, match=r"line \d: "):
        terms(saved(text))


def test_first_does_not_overrule_the_heaps_of_a_file(saved):
    with pytest.raises(ValueError, match=r"line 1: .*--offset"):
        terms(saved("0 0\n1 1"), first=1)


def npy_header(shape):
    stream = io.BytesIO()
    np.lib.format.write_array_header_1_0(stream, {"descr": "<i4", "fortran_order": False, "shape": shape})
    return stream.getvalue()


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        (gzip.compress(b"0 0\n1 1\n")[:-6], "damaged gzip"),
        (npy_header((10**15,)) + bytes(8), "header says"),
        (b"\x93NUMPY\x01\x00\x02\x00{(", "not an npy"),
        (b"[" * 100_000, "too deep"),
        (b'{"sequence": [0, 1', "not valid JSON"),
        (b'{"first_heap": null, "sequence": [1]}', "first_heap"),
        (b'{"period": 12}', "sequence"),
        (b"[0, null, true]", "item 2"),
        (b"1" * source.MAX_LINE, "up to"),
        (b"heap,value\n", "no terms"),
        (b",`\n", "no terms"),
        (b"[{}]", "--column|missing"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_refused_with_the_cause(contents, words, tmp_path):
    (tmp_path / "file").write_bytes(contents)
    with pytest.raises(ValueError, match=words):
        terms(tmp_path / "file")


@pytest.mark.parametrize("contents", [gzip.compress(b"\n" * 10**7), b"0\n" * 10**4], ids=["packed", "long"])
def test_a_file_is_held_to_the_memory_limit(contents, tmp_path, monkeypatch):
    monkeypatch.setattr(source, "Limits", lambda: ng.Limits(memory=10**6))
    (tmp_path / "file").write_bytes(contents)
    with pytest.raises(ng.LimitError, match="memory"):
        terms(tmp_path / "file")


@pytest.mark.parametrize("first", [0, 5])
@pytest.mark.parametrize("form", ["--format=text", "--format=csv", "--format=bfile", "--format=npy", "--json"])
def test_verify_reads_what_sequence_writes(nimgames, form, first):
    assert nimgames("sequence", "0.16", "-n", 40, "--first", first, form, "-o", "out").returncode == 0
    is_bare = form.endswith(("text", "npy"))
    done = nimgames("verify", "0.16", "out", *(["--first", first] if first and is_bare else []))
    assert done.stdout == f"0.16: all {40 - first} values agree, from heap {first} to heap 39\n"
    if first and is_bare:
        done = nimgames("verify", "0.16", "out")
        assert (done.returncode, "--first" in done.stderr) == (1, True)


@pytest.mark.parametrize("form", ["--format=text", "--format=csv", "--json", "pandas"])
def test_a_sweep_reads_what_a_sweep_writes(nimgames, form, tmp_path):
    games = ["0.07", "0.6", "subtraction:1,3,4", "bachet:3", "all-but:2", "nim", "4!.0", "0.&33;", "C.0", "0.{0,3+}"]
    games += ["subtraction:primes", "subtraction:1-20,25"]
    if form == "pandas":
        ng.sweep(games, max_heaps=50).to_pandas().to_csv(tmp_path / "out")
    else:
        # So little memory that some rows have an error in words.
        assert nimgames("sweep", *games, "-n", 2000, "--memory", 3000, form, "-o", "out").returncode == 1
    rows = json.loads(nimgames("sweep", "--from", "out", "-n", 50, "--json").stdout)
    assert rows == [vars(row) for row in ng.sweep(games, max_heaps=50)]


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\ncode;period\n0.07;34\nBachet(3, 1);4",
        'Report 2024,,\n,,\nname,Octal code,note\nDawson,0.07,"two\nlines"\nmine,"Bachet(3, 1)","#1"',
        "game | prefix | period\n:--- | ---: | ---:\n`0.07` | 53 | 34\nBachet(3, 1) | 0 | 4",
        "period  code\n34  0.07\n4   Bachet(3, 1)",
        "code period\n0.07 34\nBachet(3, 1)  4",
        "Things for Monday\n0.07 Dawson\n#0.6\n#subtraction:1,3\nBachet(3, 1) mine",
        'code,\n0.07,34\n"Bachet(3, 1)",',
        "code period\n0.07 34\nBachet(3, 1)",
        "code  period  largest value\n0.07  34  9\nBachet(3, 1)  4  3",
        '["0.07", "Bachet(3, 1)"]',
    ],
)
def test_games_are_read_in_any_layout(text, saved):
    assert list(read_games(saved(text))) == ["0.07", "Bachet(3, 1)"]


@pytest.mark.parametrize(
    ("text", "column"),
    [("id,mine\n1,0.07", "mine"), ("0.07,53,34", "1"), ("My list\n1;0.07", "2"), ("game,rule\n0.77,0.07", "rule")],
)
def test_a_flag_names_the_column_of_games(text, column, saved):
    with pytest.raises(ValueError, match=r"line \d: .*--column"):
        list(read_games(saved(text)))
    assert list(read_games(saved(text), column)) == ["0.07"]


@pytest.mark.parametrize(
    "text",
    [
        "0.77\n#REF!",
        "code,period\n#REF!,12",
        "code,period\n#0.77,12",
        "code,period\n,12",
        "code,\nsubtraction:1,3",
        'code,period\n"subtraction:1,3"x,4',
        "code,period,saltus\nsubtraction:1,3",
        'code,note\n0.77,"open\n0.07,shut',
        "0.77\nsubtraction:1,3,...",
        "0.77\n0.6111 ...",
        "Games to try\nsubtraction:1 3 4",
        "\nDawsons kayels\n0.77",
    ],
)
def test_no_game_is_lost_or_cut_short(text, saved):
    with pytest.raises(ValueError, match="line 2: "):
        list(read_games(saved(text)))


@pytest.mark.parametrize(
    "rule",
    [
        "a <= b < c -> a - k, b, c; a, b - k, c",
        "for j, k if 0 < j < k: n -> n - j; n - k",
        "for k: a<=b if b > 0 -> a, b - k",
        "n -> Split(x, n - x) if 0 < x < n",
    ],
)
def test_a_list_of_games_keeps_each_kind_of_rule_whole(saved, rule):
    assert list(read_games(saved(f"0.77\n{rule}  # Mine\n{rule}\n"))) == ["0.77", rule, rule]
