"""The model-written, model-labelled sentences that ship."""

from dataclasses import dataclass
from importlib.resources import files

from engine.grid.objectives import objectives


@dataclass(frozen=True)
class Example:
    text: str
    labels: frozenset[str]
    stance: str = ""  # where it is not given, a sentence with labels is an aim, and any other is not
    emphasis: str = ""  # empty where it is not known
    title: str = ""

    def may_be(self, stance: str) -> bool:
        return stance == self.stance if self.stance else (stance == "aim") == bool(self.labels)

    @property
    def has_labels(self) -> bool:
        """The topics that an exclusion or a remark mentions are not labelled."""
        return self.stance in ("aim", "")


def written_examples() -> list[Example]:
    """In the data files, a line such as `[A.1 O.2]` labels the sentences below it."""
    examples = []
    for file in sorted(files("engine.grid").joinpath("data").iterdir(), key=lambda file: file.name):
        labels: frozenset[str] = frozenset()
        for line in file.read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                labels = frozenset(line.strip("[]").split())
            else:
                examples.append(Example(line, labels))
    return examples + [
        Example(text, frozenset([objective.code]))
        for objective in objectives()
        for text in (*objective.name.values(), *objective.description.values())
    ]
