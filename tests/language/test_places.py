import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.language.places import Gazetteer
from engine.matching.ids import IdFinder
from engine.matching.outline import describe
from engine.matching.place_table import PlaceTable
from engine.plans.model import Activity


def activities(*rows):
    return [Activity(id_, id_, name, tuple(filter(None, wbs.split(" > ")))) for id_, wbs, name in rows]


def place(text, gazetteer=None):
    found = (gazetteer or Gazetteer()).locate(text).place
    return {kind: " ".join(sorted(values)) for kind, values in found.items()}


@pytest.mark.parametrize(
    "text",
    [
        "L7",
        "lvl 7",
        "LEVEL 07",
        "Lv.7",
        "7th flr",
        "seventh floor",
        "floor seven",
        "séptimo piso",
        "piano settimo",
        "levl 7",
        "x_L7",
    ],
)
def test_one_level_in_any_spelling(text):
    assert place(f"tile {text}") == {"level": "7"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("risers L2-L5", {"level": "2 3 4 5"}),
        ("risers 2nd thru 4th floors", {"level": "2 3 4"}),
        ("risers levels 2, 4 & 6", {"level": "2 4 6"}),
        ("risers, all levels", {"level": "*"}),
        ("screed basement 2", {"level": "-2"}),
        ("screed level -2", {"level": "-2"}),
        ("Block C NW stair 2", {"building": "c", "side": "north west", "stair": "2"}),
        ("areas F/G trim", {"zone": "f g"}),
        ("Fit-out 12", {"loose": "12"}),
        ('lay 12" pipe, 40 cy, 30%, at 7', {}),
        ("pour a slab", {}),
        ("rebar inspection and pour due monday", {}),
        ("tiles level 3, due monday", {"level": "3"}),
        ("massetto piano due", {"level": "2"}),
        ("reboco do 3º pavimento, bloco B", {"level": "3", "building": "b"}),
        ("roof battens 5-8", {"level": "roof", "loose": "5 6 7 8"}),
        ("paint, ceilings first", {}),
        ("paint on the second", {"level": "2"}),
        ("drywall level 4 finish", {}),
        ("level 3, 20 sheets left", {"level": "3", "loose": "20"}),
    ],
)
def test_places(text, expected):
    assert place(text) == expected


def test_the_schedule_says_what_a_bare_number_means():
    rows = ("1", "Level 5", "Blockwork"), ("2", "Level 6", "Blockwork")
    _, one_building = describe(activities(*rows))
    _, estate = describe(activities(*rows, ("3", "Block 5", "Paint")))
    assert place("block 5 z4", one_building) == {"loose": "5", "zone": "4"}
    assert place("block 5 z4", estate) == {"building": "5", "zone": "4"}
    _, campus = describe(activities(*((z, f"Building {n} > Area {z}", "Ducts") for n in "12" for z in "ABC")))
    assert place("ducts B1 AB", campus) == {"building": "1", "zone": "a b"}
    assert [place(f"studs on {n}", estate) for n in (5, 9)] == [{"level": "5"}, {"loose": "9"}]


def test_an_activity_that_is_only_a_place_is_named_by_its_heading():
    rows = [(f"{work}{n}", work, f"Level {n}") for work in ("Framing", "Painting") for n in (1, 2)]
    assert [each.name for each in describe(activities(*rows))[0]] == ["framing"] * 2 + ["painting"] * 2


def test_a_building_that_the_schedule_only_abbreviates():
    _, estate = describe(activities(*((f"B0{n}-001", "", "Wall Framing") for n in (1, 2, 3))))
    assert place("framing bldg 3", estate) == place("framing B3", estate) != {}


def test_a_cost_code_is_no_level():
    described, _ = describe(activities(("03-1000", "", "Formwork"), ("07-2000", "", "Insulation")))
    assert not any(each.place for each in described)


def test_the_work_is_what_remains():
    assert Gazetteer().locate("Bldg 2 lvl 3 east: hang doors").work == "hang doors"


def test_the_schedule_says_what_b1_means():
    _, tower = describe(activities(("1", "Basement 1", "B1 Screed"), ("2", "Basement 2", "B2 Screed")))
    _, campus = describe(activities(("1", "Building 1", "Roofing B1"), ("2", "Building 2", "Roofing B2")))
    assert (place("B1", tower), place("B1", campus)) == ({"level": "-1"}, {"building": "1"})


def test_kinds_of_place_are_learned_from_the_wbs():
    _, gazetteer = describe(activities(("1", "Digester 1", "Walls"), ("2", "Digester 2", "Walls")))
    assert place("walls digester #2", gazetteer) == {"digester": "2"}


def test_a_number_after_a_name_is_no_kind_of_its_own():
    described, _ = describe(activities(("1", "", "Joinery 7"), ("2", "", "Joinery 8")))
    assert [(each.name, each.place) for each in described] == [("joinery", {"loose": {n}}) for n in "78"]


def test_a_repeated_name_is_on_the_level_of_the_row_above():
    rows = [
        ("1", "Frame", "Form L2"),
        ("2", "Frame", "Rebar"),
        ("3", "Frame", "Form L3"),
        ("4", "Frame", "Rebar"),
    ]
    assert [set(each.place["level"]) for each in describe(activities(*rows))[0]] == [
        {"2"},
        {"2"},
        {"3"},
        {"3"},
    ]


def test_ranges_and_all_levels_agree_and_no_place_is_no_conflict():
    places = [Gazetteer().locate(text).place for text in ("L2-L4", "all levels", "L5", "", "Fit-out 3")]
    fit = PlaceTable(places).compare(Gazetteer().locate("lvl 3").place)
    assert fit["place_agrees"].tolist() == [1, 1, 0, 0, 0]
    assert fit["place_conflicts"].tolist() == [0, 0, 1, 0, 0]
    assert fit["loose_agrees"].tolist() == [0, 0, 0, 0, 1]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("screw off a3120.", ["A3120"]),
        ("(A3120) and P-2.10", ["A3120", "P-2.10"]),
        ("rock 60% on lvl 3", []),
        ("rock L3", []),
        ("rock #60", ["60"]),
        ("rock id 3", ["3"]),
        ("rock id L3", ["L3"]),
        ("Pour #3", []),
        ("tie #3 bars", []),
    ],
)
def test_ids(text, found):
    schedule = activities(*((id_, "Level 3", "Work") for id_ in ("A3120", "P-2.10", "60", "3", "L3")))
    assert [schedule[row].id for row in IdFinder(schedule, describe(schedule)[1]).rows_in(text)] == found


@given(st.integers(1, 60), st.integers(1, 20), st.sampled_from(["-", " to ", " thru ", " - "]))
def test_a_range_holds_every_level_between(low, span, joint):
    found = Gazetteer().locate(f"levels {low}{joint}{low + span}").place["level"]
    assert found == {str(level) for level in range(low, low + span + 1)}


@given(
    st.text(max_size=60) | st.from_regex(r"(level|L|b|area|3rd|and|[-0-9 ,#&/a-e.İ²]){0,16}", fullmatch=True)
)
def test_any_text_is_read_and_its_spans_lie_within_it(text):
    located = Gazetteer.learn([text, "Zone 1"]).locate(text)
    assert all(0 <= start < end <= len(text) for start, end, _ in located.spans)
    assert all(located.place.values())


def test_one_kind_of_structure_rules_out_another():
    places = [{kind: frozenset([value])} for kind in ("pier", "abutment", "level") for value in "12"]
    found = PlaceTable(places).compare({"pier": frozenset("1")})
    assert found["place_conflicts"].tolist() == [0, 1, 1, 1, 0, 0]
