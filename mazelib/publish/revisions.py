"""Figures whose data were changed on purpose, so that a record from an earlier release no longer matches."""

from typing import Any

EXAMPLE_RUN = "its example run is now one that merges units from pre-training"
WHOLE_WALKS = "it now draws each walk from its first step to its last"
CRITERIA = "some claims have fairer criteria, and two are new"
HARDER = "its random tasks are harder, and are reported by difficulty"
# By the release that made the record, and then by figure.
REVISED = {
    "1.0.0": {
        "episodic-09": f"{EXAMPLE_RUN}, and {WHOLE_WALKS}",
        "episodic-10": EXAMPLE_RUN,
        "episodic-readings": CRITERIA,
        "habit-readings": CRITERIA,
        "beyond-baselines": "it now counts mispredicted trials, not visits to empty sites",
        "beyond-shortcut": HARDER,
        "beyond-transfer": "it now shows the paper's agent too, and its random tasks are harder",
        "beyond-subgoal": "Habit-subgoal no longer takes a cliff for a wall, and Sarsa is shown beside it",
        "beyond-subgoal-maps": f"Habit-subgoal was mended, and {HARDER}",
    },
    "2.0.0.dev1": {"episodic-09": WHOLE_WALKS},
}
PHASES = "levels such as the optimum are now drawn for each phase"


def _levels_vary(task: Any) -> bool:
    return any(task.levels(phase) != task.levels() for phase in range(len(task.stretches)))


def why_revised(record: dict[str, Any], task: Any) -> str | None:
    """Why this record's data may differ now. `task` is the one that its parameters describe, if any."""
    version = str(record.get("version"))
    reason = REVISED.get(version, {}).get(record["id"])
    if not reason and version == "1.0.0" and task and _levels_vary(task):
        reason = PHASES
    if not reason:
        return None
    return f"This figure was revised on purpose: {reason}. Release {version} reproduces the record."
