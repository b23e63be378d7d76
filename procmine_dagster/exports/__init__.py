"""A published analysis in other tools' formats. Exports are made on request, and no run writes one."""
