"""Simulates people at work, with known processes, so that discovery can be measured against the truth.

Every person, company and record in the output is invented. Trades are data in `trades/`; those in
`trades/held_out/` are for final measurement only and must not be used for tuning.
"""

from benchmarks.simulator.files import write_person, write_team
from benchmarks.simulator.simulation import STYLES, Simulation, simulate
from benchmarks.simulator.trades import NO_ROUTINE, trade_names

__all__ = ["NO_ROUTINE", "STYLES", "Simulation", "simulate", "trade_names", "write_person", "write_team"]
