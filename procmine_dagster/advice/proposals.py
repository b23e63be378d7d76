"""Put a route, its costs and its wording together for each selected process."""

from collections.abc import Sequence

from procmine_dagster.advice import costs, english, mechanisms, routes
from procmine_dagster.advice.approaches import approaches
from procmine_dagster.advice.model import ConnectorCheck, Evidence, Profile, Proposal
from procmine_dagster.advice.reading import READING_ACTS
from procmine_dagster.advice.routes import Subject
from procmine_dagster.settings import Settings


def propose(
    processes: Sequence[tuple[Evidence, Profile]], settings: Settings, checks: Sequence[ConnectorCheck]
) -> list[Proposal]:
    """How each process would be automated, given the connector checks that have not expired."""
    proposals: list[Proposal] = []
    for evidence, profile in processes:
        proposal = _proposal(Subject.of(evidence, profile), settings, checks)
        if proposal.mechanism and any(proposal.mechanism == other.mechanism for other in proposals):
            proposal.mechanism = f"For “{profile.name}”: {english.lower_first(proposal.mechanism)}"
        proposals.append(proposal)
    return proposals


def _proposal(subject: Subject, settings: Settings, checks: Sequence[ConnectorCheck]) -> Proposal:
    choice = routes.choose(subject, settings)
    state, checks_needed = routes.future_state(subject, choice, checks)
    mechanism = mechanisms.mechanism(subject, choice, state)
    not_needed = _not_needed_reason(subject, settings)
    verified = [check.server for check in checks]
    unverified = [
        app for app in subject.apps_of([*subject.mechanical, subject.main]) if not routes.is_among(app, verified)
    ]
    is_driven_by_claude = choice.route == "claude_cowork" and state == "ai_augmented"
    is_a_project = choice.route in ("internal_app", "n8n", "gumloop") or subject.profile.difficulty == "Hard"
    return Proposal(
        process_id=subject.profile.process_id,
        not_needed_reason=not_needed,
        route=choice.route,
        tool=choice.tool,
        future_state=state if mechanism else "no_change",
        effort_tier="extra_engagement" if is_a_project else "quick_win",
        feasibility="none" if not mechanism else "agent" if is_driven_by_claude else "api",
        mechanism=mechanism,
        removes_steps=[step.step_no for step in choice.steps],
        human_remainder=mechanisms.human_remainder(subject, choice, state),
        approach=approaches(subject, choice, settings, not_needed),
        checks_needed=checks_needed if mechanism else [],
        skill=mechanisms.skill(subject, choice, unverified) if mechanism else None,
        **costs.bands(subject, choice, state, settings),
    )


def _not_needed_reason(subject: Subject, settings: Settings) -> str:
    """Work is not needed when all that it writes goes to retired tools. A message about it is no output."""
    written = [step for step in subject.profile.steps if step.act not in (*READING_ACTS, "reply", "send")]
    outputs = subject.apps_of(written or [subject.main])
    if outputs and all(routes.is_among(app, settings.retired_tools) for app in outputs):
        return f"It only feeds {english.listing(outputs)}, which the client is retiring."
    return ""
