"""Learn the routines: guess their runs, fit a model to each, decode the stream with the models, and repeat.

This is Viterbi training, with a test between the rounds of which screens are steps at all.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from procmine_dagster.mining.decoder import Decoder
from procmine_dagster.mining.evidence import MOST, SOME, SUGGESTIVE
from procmine_dagster.mining.joining import is_rare, join
from procmine_dagster.mining.judging import Sign, judge
from procmine_dagster.mining.model import Run
from procmine_dagster.mining.piles import deal_piles
from procmine_dagster.mining.routine import Routine, run_seconds
from procmine_dagster.mining.seeds import guess_routines
from procmine_dagster.mining.splitting import merge_variants
from procmine_dagster.mining.steps import Taken, revise_steps
from procmine_dagster.mining.stream import Stream

ROUNDS = 3  # at most; learning stops once no routine gains or loses a step
DRIFT = 0.05  # a routine whose count of runs changes by more than this share is decoded again
PLAUSIBLE = SUGGESTIVE / 2  # guessed runs are rough, so a guess gets a model on less evidence than a result needs


@dataclass(frozen=True)
class Learned:
    routine: Routine
    runs: list[Run]
    sign: Sign

    @property
    def is_one_screen(self) -> bool:
        return len(self.routine.usual_screens) == 1


def learn(stream: Stream) -> list[Learned]:
    guesses = guess_routines(stream, is_plausible=lambda runs: bool(_fitted(stream, [runs])))
    found = _revised(stream, _fitted(stream, merge_variants(stream, guesses)), [])
    settled: list[Learned] = []
    for round_no in range(1, ROUNDS + 1):
        runs = decode(stream, found, range(len(stream.visits)), stream.gap_seconds, settled)
        decoded = _fitted(stream, merge_variants(stream, runs))
        revised = _revised(stream, decoded, settled) if round_no < ROUNDS else decoded
        # A routine is done with once its steps stay, its count of runs nearly does, and so do those of its rivals.
        moving = [one for one in revised if round_no < ROUNDS and not _is_settled(one, found, decoded)]
        # One that is too weak to be listed gives up its runs, which may be those of a rival.
        weak = [one for one in revised if not one.sign.is_worth_listing]
        contested = {screen for one in moving + weak for screen in one.routine.screens if round_no < ROUNDS}
        revised = [one for one in revised if one.sign.is_worth_listing]
        found = [one for one in revised if contested.intersection(one.routine.screens)]
        settled += [one for one in revised if contested.isdisjoint(one.routine.screens)]
        if not found:
            break
    return sorted(settled, key=lambda one: one.runs[0])


def _is_settled(one: Learned, before: list[Learned], decoded: list[Learned]) -> bool:
    counts = (len(other.runs) for other in before if set(other.routine.screens) == set(one.routine.screens))
    return any(one is other for other in decoded) and abs(next(counts, 0) / len(one.runs) - 1) <= DRIFT


def decode(
    stream: Stream, found: list[Learned], places: range, gap_seconds: float, settled: Sequence[Learned] = ()
) -> list[list[Run]]:
    """Each routine's runs among some places. The `settled` routines keep the places that they have."""
    kept = {place for one in settled for run in one.runs for place in run}
    background = stream.free_counts(kept.union(*(run for one in found for run in one.runs)))
    parts = Decoder(stream.visits, [one.routine for one in found], background).decode(places, gap_seconds, kept)
    # The screen of a job shows that the job is being done, whatever is or is not seen around it. So does a screen that
    # only weekly or monthly work uses, which has too few runs to teach a model how it is interrupted.
    users = Counter(screen for one in found for screen in one.routine.screens)
    decoded = kept.union(*(part for some in parts for part in some))
    for one, some in zip(found, parts, strict=True):
        telling = _own_screens(stream, one) if is_rare([stream.visits[run[0]].day for run in one.runs]) else set()
        sure = [s for s in one.routine.usual_screens if users[s] == 1 and (stream.screens[s].is_job or s in telling)]
        missed = [place for screen in sure for place in stream.places[screen] if place not in decoded]
        some += [[place] for place in missed if place in places]
        some.sort()
    return [
        _without_glances(stream, one, join(stream.visits, one.routine, some))
        for one, some in zip(found, parts, strict=True)
    ]


def _revised(stream: Stream, found: list[Learned], others: list[Learned]) -> list[Learned]:
    """The largest routine goes first, and may take over the steps of a smaller one."""
    taken = Taken(stream, (place for one in found + others for place in _claimed(one, one.runs)))
    fixed = {place for one in others for run in one.runs for place in run}
    adopted: set[int] = set()
    revised = []
    for one in sorted(found, key=lambda one: -sum(map(len, one.runs))):
        runs = [kept for run in one.runs if (kept := [place for place in run if place not in adopted])]
        taken.release(place for run in runs for place in run)
        if len(runs) <= len(one.runs) / 2:
            continue
        runs = [kept for run in revise_steps(stream, runs, taken) if (kept := [p for p in run if p not in fixed])]
        # A revision that leaves no evidence took in too much, or dropped too much.
        revised += [one] if runs == one.runs else _fitted(stream, [runs]) or [one]
        taken.take(_claimed(one, runs))
        adopted |= {place for run in runs for place in run}.difference(*one.runs)
    return revised


def _claimed(one: Learned, runs: list[Run]) -> list[int]:
    """A lone visit is too little to keep from another routine, unless it is all that a run takes."""
    return [place for run in runs if len(run) > 1 or one.is_one_screen for place in run]


def _fitted(stream: Stream, guesses: list[list[Run]]) -> list[Learned]:
    models = [(Routine(stream.visits, runs), runs) for runs in guesses if len(runs) > 1]
    fitted = [Learned(routine, runs, _sign(stream, routine, runs)) for routine, runs in models]
    return [one for one in fitted if one.sign.evidence >= PLAUSIBLE]


def _sign(stream: Stream, routine: Routine, runs: list[Run]) -> Sign:
    """Batches that are worked step by step are decoded in fragments, so they get a second hearing as whole runs."""
    sign = judge(stream, routine, runs)
    if not sign.is_worth_listing and routine.record_screens and (dealt := deal_piles(stream, runs)) != runs:
        return judge(stream, Routine(stream.visits, dealt), dealt)
    return sign


def _own_screens(stream: Stream, learned: Learned) -> set[int]:
    counts = Counter([stream.visits[place].screen for run in learned.runs for place in run])
    return {screen for screen, count in counts.items() if count >= MOST * len(stream.places[screen])}


def _without_glances(stream: Stream, learned: Learned, runs: list[Run]) -> list[Run]:
    """A look at a shared screen is no run, and neither is a moment on one screen of several."""
    visits, usual = stream.visits, learned.routine.usual_screens
    if len(usual) == 1:
        return [run for run in runs if any(visits[place].screen in usual for place in run)]
    own = _own_screens(stream, learned)
    least = SOME * median(run_seconds(visits, run) for run in learned.runs)
    kept = []
    for run in runs:
        screens, first = {visits[place].screen for place in run}, visits[run[0]]
        if screens.isdisjoint(own):
            is_run = len(screens) > max(1, len(usual) / 2)
        elif len(screens) == 1:
            is_telling = first.title_ids or not stream.screens[first.screen].is_open_ended
            is_long = run_seconds(visits, run) >= (least * SOME if first.hints else least)
            is_run = stream.screens[first.screen].is_job or (bool(is_telling) and is_long)
        else:
            is_run = True
        if is_run:
            kept.append(run)
    return kept
