"""Parameters are dataclass fields. Declared once, they drive validation, forms, the command line and files."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from functools import cache
from numbers import Real
from typing import Any, ClassVar, TypeVar

from .errors import InputError


@dataclass(frozen=True)
class Parameter:
    label: str
    help: str
    low: float = 0
    high: float = 0
    is_whole: bool = False
    is_text: bool = False
    choices: tuple[str, ...] = ()
    off: str = ""
    """The word for None, where None is allowed."""
    word: str = ""
    """A word that may stand in place of a number."""
    usual: tuple[float, float] | None = None
    """The part of the range that deserves a slider."""
    is_rare: bool = False
    """Whether a form keeps it behind "More"."""

    @property
    def allowed(self) -> str:
        if self.is_text:
            return "text"
        if self.choices:
            return "one of " + ", ".join(self.choices)
        if self.is_whole:
            span = f"a whole number from {self.low:,} to {self.high:,}"
        else:
            span = f"a number from {self.low:g} to {self.high:g}"
        return ", or ".join(filter(None, (span, self.word, self.off)))

    def refusal(self, name: str, given: object) -> InputError:
        return InputError(f"{name} must be {self.allowed}; got {given!r:.40}")

    def convert(self, given: object) -> str | float | None:
        """The value in its own type, from a value or its text. Raises ValueError if it is not allowed."""
        if self.is_text:
            if isinstance(given, str):
                return given.strip()
            raise ValueError
        if isinstance(given, str):
            given = given.strip().lower()
        if self.choices:
            if isinstance(given, str) and given in self.choices:
                return given
            raise ValueError
        if self.word and isinstance(given, str) and given == self.word:
            return given
        if given is None or (isinstance(given, str) and given in ("off", "none", self.off)):
            if self.off:
                return None
            raise ValueError
        if isinstance(given, bool) or not isinstance(given, str | Real):
            raise ValueError
        value = float(given)
        if not self.low <= value <= self.high or (self.is_whole and not value.is_integer()):
            raise ValueError
        return int(value) if self.is_whole else value

    def text(self, value: object) -> str:
        return self.off if value is None else value if isinstance(value, str) else str(value).removesuffix(".0")


def number(default: float | None, label: str, help: str, low: float, high: float, **more: Any) -> Any:
    return field(default=default, metadata={"parameter": Parameter(label, help, low, high, **more)})


def whole(default: int | None, label: str, help: str, low: int, high: int, **more: Any) -> Any:
    return number(default, label, help, low, high, is_whole=True, **more)


def choice(label: str, help: str, *choices: str, is_rare: bool = False) -> Any:
    """The first choice is the default."""
    return field(default=choices[0], metadata={"parameter": Parameter(label, help, choices=choices, is_rare=is_rare)})


def text_field(label: str, help: str) -> Any:
    """Empty by default. Its stage has to keep commas and spaces out of it."""
    return field(default="", metadata={"parameter": Parameter(label, help, is_text=True)})


def seed_field(of: str) -> Any:
    return whole(0, "Seed", f"Fixes {of}: the same seed gives the same result.", 0, 2**31 - 1)


@dataclass(frozen=True, kw_only=True)
class Configurable:
    """Something written `name:key=value,key=value`."""

    name: ClassVar[str]
    title: ClassVar[str]

    def __post_init__(self) -> None:
        for key, parameter in self.parameters().items():
            given = getattr(self, key)
            try:
                object.__setattr__(self, key, parameter.convert(given))
            except (ValueError, OverflowError):
                raise parameter.refusal(f"{self.name}: {key}", given) from None

    @classmethod
    @cache
    def parameters(cls) -> dict[str, Parameter]:
        return {each.name: each.metadata["parameter"] for each in fields(cls)}

    @classmethod
    def summary(cls) -> str:
        """The first paragraph of the docstring."""
        return " ".join((cls.__doc__ or "").split("\n\n")[0].split())

    def unused(self) -> set[str]:
        """Parameters that make no difference, given the others."""
        return set()

    def spec(self, *, brief: bool = False) -> str:
        """The text that `parse` reads back. Brief text leaves defaults out."""
        settings = [
            f"{each.name}={self.parameters()[each.name].text(getattr(self, each.name))}"
            for each in fields(self)
            if not brief or getattr(self, each.name) != each.default
        ]
        return f"{self.name}:{','.join(settings)}" if settings else self.name


Kind = TypeVar("Kind", bound=Configurable)


def parse(text: str, kinds: Mapping[str, type[Kind]], noun: str) -> Kind:
    name, _, settings = text.partition(":")
    name = name.strip().lower()
    if name not in kinds:
        close = get_close_matches(name, kinds, n=1)
        advice = f"did you mean {close[0]}? " if close else ""
        raise InputError(f"unknown {noun} {name!r:.40}; {advice}choose from {', '.join(kinds)}")
    kind = kinds[name]
    values: dict[str, Any] = {}
    for setting in filter(str.strip, settings.split(",")):
        key, equals, value = setting.partition("=")
        key = key.strip().lower().replace("-", "_")
        if not equals:
            raise InputError(f"{name}: write each parameter as key=value; got {setting!r:.40}")
        if key not in kind.parameters():
            known = ", ".join(kind.parameters()) or "none"
            raise InputError(f"{name} has no parameter {key!r:.40}; it has {known}")
        if key in values:
            raise InputError(f"{name}: {key} is given twice")
        values[key] = value
    return kind(**values)
