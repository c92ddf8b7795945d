"""GPT-2's input, in the paper's format. The markers are tokens that it has, so it is not resized."""

MARKERS = {"<SEP>": " |", "<EOS>": "<|endoftext|>"}
ACTIVITY = "{wbs1}<SEP>{wbs2}<SEP>{activity}<EOS>"
TASK = "{task}<EOS>"
