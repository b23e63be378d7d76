import pytest

from procmine_dagster.engine import warehouse
from procmine_dagster.engine.plan import Plan
from procmine_dagster.errors import InputError
from procmine_dagster.operations.decision_ids import not_applied, refuse_mistyped
from tests.builders import analyse, ledger_of, office_rows, write_capture


def check(client, entry, function=refuse_mistyped):
    (client.inbox / "decisions.toml").write_text(f"[[decision]]\n{entry}")
    with warehouse.connect(client) as connection:
        return function(connection, Plan(client))


def test_slips_of_the_hand_are_refused_with_the_id_that_was_meant(client):
    orders, returns = ledger_of(client).processes
    for typed in (orders.id.upper(), orders.id[2:], f"{orders.id[:-1]}z", orders.id.replace("-", "_"), orders.name):
        for entry in (f'process = "{typed}"', f'process = "{returns.id}"\nmerge_into = "{typed}"'):
            with pytest.raises(InputError, match=f"Did you mean {orders.id}"):
                check(client, entry)


def test_a_decision_on_work_that_has_ended_is_reported_and_not_refused(client):
    entry = f'process = "{(returns := ledger_of(client).processes[1].id)}"\nname = "Returns"'
    check(client, entry)
    assert check(analyse(client), entry, not_applied) == ""
    write_capture(client.inbox / "capture.csv", office_rows(days=3, returns=0))
    check(analyse(client), entry)
    assert returns in check(client, entry, not_applied)
