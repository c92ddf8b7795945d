"""Settings, from `TIEBACK_*` environment variables."""

from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from engine.models.store import ModelStore
from engine.refusal import Refusal


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TIEBACK_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: user_data_path("tieback"))
    backups: Path | None = None
    backups_kept: int = Field(default=7, ge=0)  # 0 switches the nightly backup off
    models: Path | None = None
    device: str | None = None
    slack_bot_token: SecretStr | None = None
    slack_app_token: SecretStr | None = None
    slack_api_url: str = "https://slack.com/api/"
    telegram_token: SecretStr | None = None
    telegram_api_url: str = "https://api.telegram.org"

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            fault = error.errors()[0]
            name = f"TIEBACK_{fault['loc'][0]}".upper()
            raise Refusal("operating.bad_setting", name=name, error=fault["msg"]) from None

    @property
    def backup_folder(self) -> Path:
        return self.backups or self.home / "backups"

    def model_store(self) -> ModelStore:
        return ModelStore(self.models, self.device, self.home / "cache")
