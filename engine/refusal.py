from prompts.catalog import Language, say


class Refusal(Exception):
    """Something the user can put right, as a message key and its values."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.values = values

    def message(self, language: Language = "en") -> str:
        return say(self.key, language, **self.values)

    def __str__(self) -> str:
        return self.message()
