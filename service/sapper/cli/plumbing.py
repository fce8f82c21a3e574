"""Let a command take a group of shared options as one dataclass, which Typer cannot."""

from collections.abc import Callable
from dataclasses import is_dataclass
from inspect import Parameter, Signature, signature
from typing import Any

from sapper.cli.failures import printing_problems


def for_typer(command: Callable[..., None]) -> Callable[..., None]:
    """The command with each group spread into its options, and with its problems printed under --json."""
    own = signature(command).parameters
    groups: dict[str, Any] = {
        name: part.annotation for name, part in own.items() if is_dataclass(part.annotation)
    }
    members = {name: signature(group).parameters for name, group in groups.items()}
    spread = [
        option.replace(kind=Parameter.KEYWORD_ONLY)
        for name in own
        for option in members.get(name, {name: own[name]}).values()
    ]

    def run(**values: Any) -> None:
        with printing_problems(values.get("as_json", False)):
            for name, group in groups.items():
                values[name] = group(**{option: values.pop(option) for option in members[name]})
            command(**values)

    run.__name__, run.__doc__ = command.__name__, command.__doc__
    run.__annotations__ = {option.name: option.annotation for option in spread}
    run.__signature__ = Signature(spread)  # type: ignore[attr-defined]
    return run
