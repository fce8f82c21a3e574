"""The settings of servers and workers, from SAPPER_* variables."""

from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict
from redis import ConnectionPool

from sapper.errors import InvalidInput


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SAPPER_", env_ignore_empty=True, frozen=True)

    redis_url: str | None = Field(default=None, repr=False)
    cache_url: str | None = Field(default=None, repr=False)
    batch_processes: int | None = Field(default=None, ge=1, le=256)  # None: one for each core
    job_retention: int = Field(default=24 * 3600, ge=1, le=365 * 24 * 3600)
    heavy_slots: int = Field(default=2, ge=1, le=256)
    heavy_queue: int = Field(default=8, ge=0, le=256)
    light_threads: int = Field(default=4, ge=1, le=256)
    thread_queue: int = Field(default=64, ge=0)
    ready_wait: float = Field(default=300, ge=0, le=3600)
    upload_wait: float = Field(default=30, gt=0, le=3600)
    access_log: bool = False

    @property
    def cache_location(self) -> str | None:
        return self.cache_url or self.redis_url

    @field_validator("redis_url", "cache_url")
    @classmethod
    def _is_a_redis_url(cls, url: str | None) -> str | None:
        if url is not None:
            try:
                ConnectionPool.from_url(url)  # parses, and does not connect
            except ValueError:
                raise ValueError("expected a URL such as redis://localhost:6379/0") from None
        return url


def read_settings() -> Settings:
    """Read the environment. An error names each bad variable but not its value, which may hold a password."""
    try:
        return Settings()
    except ValidationError as error:
        faults = [
            f"SAPPER_{str(fault['loc'][0]).upper()}: {fault['msg'].removeprefix('Value error, ')}"
            for fault in error.errors()
        ]
        raise InvalidInput("; ".join(faults)) from None
