"""Settings, from `TIEBACK_*` environment variables. Those of a channel are in its folder."""

from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from engine.models.store import ModelStore
from engine.refusal import Refusal


class FromEnvironment(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TIEBACK_", env_ignore_empty=True)

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            fault = error.errors()[0]
            name = f"TIEBACK_{fault['loc'][0]}".upper()
            raise Refusal("operating.bad_setting", name=name, error=fault["msg"]) from None


class Settings(FromEnvironment):
    home: Path = Field(default_factory=lambda: user_data_path("tieback"))
    backups: Path | None = None
    backups_kept: int = Field(default=7, ge=0)  # 0 switches the nightly backup off
    models: Path | None = None
    device: str | None = None

    @property
    def backup_folder(self) -> Path:
        return self.backups or self.home / "backups"

    def model_store(self) -> ModelStore:
        return ModelStore(self.models, self.device, self.home / "cache")
