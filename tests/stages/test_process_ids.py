from procmine_dagster.stages.discover.process_ids import Trace, assign_ids

HOUR_MS = 3_600_000


def trace(screens, hours, late_ms=0):
    return Trace(frozenset(screens), frozenset(hour * HOUR_MS + late_ms for hour in hours))


def test_the_largest_part_of_a_process_that_splits_keeps_its_id():
    parts = {1: trace("a", range(0, 30)), 2: trace("b", range(30, 70)), 3: trace("c", range(70, 100))}
    mixed = {n: trace(t.screens, [(at // HOUR_MS * 37) % 100 for at in t.starts]) for n, t in parts.items()}
    ids = assign_ids(mixed, {"p-old": trace("x", range(100))})
    assert [number for number, name in ids.items() if name == "p-old"] == [2]


def test_the_larger_part_keeps_the_id_though_the_smaller_has_the_old_screens():
    parts = {1: trace("ab", range(0, 90, 3)), 2: trace("bcd", [hour for hour in range(90) if hour % 3])}
    assert assign_ids(parts, {"p-old": trace("ab", range(90))})[2] == "p-old"


def test_a_process_that_loses_its_first_steps_keeps_its_id():
    assert assign_ids({1: trace("cd", range(50), 40_000)}, {"p-old": trace("abc", range(30))}) == {1: "p-old"}


def test_work_that_only_followed_a_process_does_not_inherit_its_id():
    assert assign_ids({1: trace("xy", range(30), 40_000)}, {"p-old": trace("abc", range(30))})[1] != "p-old"


def test_a_few_shared_runs_pass_on_no_id():
    new = trace("cxy", [0, 1, *range(200, 230)])
    assert assign_ids({1: new}, {"p-old": trace("abc", range(30))})[1] != "p-old"
