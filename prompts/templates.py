"""GPT-2's input, in the paper's format. The markers are tokens that it has, so it is not resized."""

MARKERS = {"<SEP>": " |", "<EOS>": "<|endoftext|>", "<LIST>": ":", "<NEXT>": ";"}
ACTIVITY = "{wbs1}<SEP>{wbs2}<SEP>{activity}<EOS>"
TASK = "{task}<EOS>"
# The generator's prompt. Its tasks follow with <NEXT> between them, and <EOS> after the last.
SUBJECT = "{setting}<SEP>{wbs1}<SEP>{wbs2}<SEP>{activity}<LIST>"
STEP = "{task}<NEXT>"
