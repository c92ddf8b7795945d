"""Where each person last wrote from, and in what language, for messages that the bot starts."""

from storage.database import Repository


class Contacts(Repository):
    def note(self, platform: str, user: str, language: str) -> None:
        self._db.run("INSERT OR REPLACE INTO contacts VALUES (NULL, ?, ?, ?)", platform, user, language)

    def of(self, person: int) -> tuple[str, str, str]:
        """The platform, the person's id there, and the language of their app."""
        platform, user, language = self._db.row(
            "SELECT platform, user, language FROM accounts LEFT JOIN contacts USING (platform, user)"
            " WHERE person = ? ORDER BY id DESC",
            person,
        ) or ("", "", "")
        return platform, user, language or ""
