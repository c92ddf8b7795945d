"""Settings, from `TIEBACK_*` environment variables."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from engine.models.store import ModelStore


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TIEBACK_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: user_data_path("tieback"))
    models: Path | None = None
    device: str | None = None
    slack_bot_token: SecretStr | None = None
    slack_app_token: SecretStr | None = None
    slack_api_url: str = "https://slack.com/api/"
    telegram_token: SecretStr | None = None
    telegram_api_url: str = "https://api.telegram.org"

    def model_store(self) -> ModelStore:
        return ModelStore(self.models, self.device, self.home / "cache")
