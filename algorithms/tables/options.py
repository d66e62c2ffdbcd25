"""What the user can choose about a table, and the notes and refusals that point to those choices."""

from dataclasses import dataclass

from ..errors import InputError


@dataclass(frozen=True)
class TableOptions:
    """Whatever is None is guessed. Columns go by name or by number from 1; an empty label means one class."""

    features: tuple[str, ...] | None = None
    x: str | None = None
    y: str | None = None
    label: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        if self.features is not None and (self.x or self.y):
            raise TableError("choose either the features, or x and y", "features", "x", "y")


def _with_flags(text: str, options: tuple[str, ...]) -> str:
    return f"{text} ({', '.join(f'--{option}' for option in options)})" if options else text


@dataclass(frozen=True)
class Note:
    text: str
    """Without a full stop."""
    options: tuple[str, ...] = ()
    """The fields of TableOptions that would change what happened. A command line shows them; a window has controls."""

    def __str__(self) -> str:
        return _with_flags(self.text, self.options) + "."


class TableError(InputError):
    """A refusal that other options might overcome."""

    def __init__(self, cause: str, *options: str) -> None:
        super().__init__(_with_flags(cause, options))
        self.cause, self.options = cause, options


class NoClassError(TableError):
    """The rows have their features but no class, so they can be classified but not scored."""
