import pytest

from procmine_dagster.advice.successors import Work, kinship


def work(screens, rate_before, rate_after):
    shares = {tuple(screen.split(": ")): 1 / len(screens) for screen in screens}
    return Work(
        {app: sum(part for key, part in shares.items() if key[0] == app) for app, _ in shares},
        shares,
        rate_before,
        rate_after,
    )


BILLS = ["Outlook: Invoice", "Xero: New Bill"]


@pytest.mark.parametrize(
    ("live_rate_after", "other", "is_successor"),
    [
        (0, work(["Xero: Edit Draft Bill"], 0, 10), True),
        (8, work(["Outlook: Invoice", "Xero: Edit Draft Bill"], 0, 3), True),
        (0, work([*BILLS, "Xero: Edit Draft Bill"], 10, 20), True),
        (0, work(BILLS, 10, 11), False),
        (10, work(["Xero: New Contact"], 0, 3), False),
        (0, work(["Xero: Bank Reconciliation"], 1, 1), False),
        (0, work(["Slack: Leads"], 0, 10), False),
    ],
)
def test_a_successor_takes_over_the_work_and_other_work_in_the_same_app_does_not(live_rate_after, other, is_successor):
    assert bool(kinship(work(BILLS, 10, live_rate_after), other)) == is_successor
