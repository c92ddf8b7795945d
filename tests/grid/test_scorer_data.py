import csv
import io
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.grid.examples import Example, written_examples
from engine.grid.objectives import codes, objectives
from engine.refusal import Refusal
from engine.training.grid_data import read_examples

HEADER = "ID;Sentence;" + ";".join(f"{code})" for code in codes())
EXPECTED = [Example("Più verde, più attività; è ciò che serve", frozenset({"A.1", "E.2"}))]


def marks(*labels):
    return ";".join(str(int(code in labels)) for code in codes())


def read(folder, text, encoding="utf-8"):
    path = folder / "labelled.csv"
    path.write_bytes(text.encode(encoding))
    return read_examples(path)


def test_there_are_21_objectives_in_13_groups():
    assert len(set(codes())) == 21
    assert len({objective.group_code for objective in objectives()}) == 13


def test_written_sentences_are_distinct_and_cover_every_objective():
    examples = written_examples()
    counts = Counter(code for example in examples for code in example.labels)
    assert set(counts) == set(codes())
    assert min(counts.values()) >= 30
    assert sum(not example.labels for example in examples) >= 300
    assert len({example.text for example in examples}) == len(examples)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_authors_layout_is_read(tmp_path, encoding):
    text = f'{HEADER}\r\n0;"{EXPECTED[0].text}";{marks("A.1", "E.2")}\r\n'
    assert read(tmp_path, text, encoding) == EXPECTED


@pytest.mark.parametrize(
    "layout",
    [
        'text,labels,lang\n"{}",A.1 E.2,it\n',
        'Le mie frasi\n\n Etichette ;FRASE\n;\n"a.1, e.2";"{}"\n\n',
        "Sentence\tLabels\n{}\tA.1);E.2)",
    ],
)
def test_a_labels_column_is_read_however_it_was_typed(tmp_path, layout):
    assert read(tmp_path, layout.format(EXPECTED[0].text)) == EXPECTED


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("name,colour\na,b\n", "no_columns"),
        ("Sentence;A.1)\nVerde;1\n", "no_columns"),
        ("text,labels\n", "no_sentences"),
        ("text,labels\n,A.1\n", "no_text"),
        ("text,labels\nVerde,Z.9\n", "unknown_label"),
        ("text,labels\nVerde, alberi,E.2\n", "extra_cells"),
        (f"{HEADER}\n0;Verde;{marks('E.2').replace('1', 'forse')}\n", "bad_mark"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, text, key):
    with pytest.raises(Refusal) as refusal:
        read(tmp_path, text)
    assert refusal.value.key == f"scorer.{key}"
    assert refusal.value.message("it") != refusal.value.message("en")


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(Refusal, match=r"absent\.csv could not be read"):
        read_examples(tmp_path / "absent.csv")


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(
        st.builds(
            Example,
            st.text('ab ,;"\n', min_size=1).map(str.strip).filter(bool),
            st.frozensets(st.sampled_from(codes())),
        ),
        min_size=1,
    ),
    st.sampled_from(";,\t"),
)
def test_what_a_spreadsheet_saves_is_read_back(tmp_path_factory, examples, delimiter):
    saved = io.StringIO()
    rows = [(example.text, " ".join(example.labels)) for example in examples]
    csv.writer(saved, delimiter=delimiter).writerows([("text", "labels"), *rows])
    assert read(tmp_path_factory.getbasetemp(), saved.getvalue()) == examples
