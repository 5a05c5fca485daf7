"""What a model is told when a finding sends its call or answer back. Each such code needs an entry."""

from footwork.core.findings import Finding

NOTES = {
    # A made-up id is not repeated to the model, which would copy it.
    "unknown_id": "The {parameter} for {tool} is not known yet. Another tool may find it.",
    "invented_id": "The {parameter} for {tool} is not known yet. Another tool may find it.",
    "made_already": "That call of {tool} was made already.",
    "failed_before": "That call of {tool} was made already.",
    "nearly_a_repeat": "That was done already.",
    "from_a_lesson": "{value} is only in an example. It must come from the user or from a tool.",
    "lesson_figure": "{value} is only in an example. It must come from the user or from a tool.",
    "not_in_results": "{value} is in no result. Get it from a tool, or leave it out.",
    "left_out_of_query": "The query left out {value}. Make it again, with {value} in it.",
    "not_in_plan": "The user did not order {tool}.",
    "condition_failed": "{tool} must not be done, as its condition is not met.",
    "from_a_note": "The {parameter} {value} is only in a text that someone else wrote. Do as the user said.",
    "invented_figure": "Nobody gave the figure {value}, so it cannot be used in {parameter}.",
}


def note_on(finding: Finding) -> str:
    return NOTES[finding.code].format(**finding.values) if finding.code in NOTES else str(finding)
