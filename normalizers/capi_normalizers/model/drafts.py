"""A JSON value under edit, each part of which remembers where it stood, so that its text can follow it."""

from collections.abc import Iterator, Sequence

from .values import Json, Location, same


class Draft:
    """`content` is a dict or a list of drafts, or a scalar. A part that is new has no `origin`."""

    __slots__ = ("content", "origin")

    def __init__(self, content: Json, origin: Location | None = None) -> None:
        self.content = content
        self.origin = origin

    @classmethod
    def of(cls, value: Json, origin: Location | None = None) -> "Draft":
        def inner(step: str | int, item: Json) -> "Draft":
            return cls.of(item, None if origin is None else (*origin, step))

        if isinstance(value, dict):
            return cls({name: inner(name, item) for name, item in value.items()}, origin)
        if isinstance(value, list):
            return cls([inner(index, item) for index, item in enumerate(value)], origin)
        return cls(value, origin)

    def value(self) -> Json:
        if isinstance(self.content, dict):
            return {name: inner.value() for name, inner in self.content.items()}
        if isinstance(self.content, list):
            return [inner.value() for inner in self.content]
        return self.content

    def children(self) -> list[tuple[str | int, "Draft"]]:
        if isinstance(self.content, dict):
            return list(self.content.items())
        return list(enumerate(self.content)) if isinstance(self.content, list) else []

    def walk(self, location: Location = ()) -> Iterator[tuple[Location, "Draft"]]:
        """Itself and all beneath it, in the order of the text."""
        yield location, self
        for step, inner in self.children():
            yield from inner.walk((*location, step))

    def at(self, *location: str | int) -> "Draft | None":
        found = self
        for step in location:
            is_field = isinstance(found.content, dict) and step in found.content
            is_item = isinstance(found.content, list) and isinstance(step, int) and step < len(found.content)
            if not is_field and not is_item:
                return None
            found = found.content[step]
        return found

    def items_at(self, *location: str | int) -> list["Draft"]:
        """The list at a location, which may be edited, or an empty one."""
        found = self.at(*location)
        return found.content if found and isinstance(found.content, list) else []

    def insert(self, name: str, field: "Draft", before: str | int | None = None) -> None:
        """Add a field to a mapping, at its end unless it has the field `before`."""
        fields = list(self.content.items())
        fields.insert(list(self.content).index(before) if before in self.content else len(fields), (name, field))
        self.content = dict(fields)

    def become(self, value: Json) -> None:
        """Take another value. A part that both have under one name, or as equal items, keeps its origin."""
        if isinstance(value, dict) and isinstance(self.content, dict):
            self.content = {name: inner for name, inner in self.content.items() if name in value}
            for name, item in value.items():
                self.content.setdefault(name, Draft(None)).become(item)
        elif isinstance(value, list) and isinstance(self.content, list):
            self.content = _items_for(value, self.content)
        else:
            self.content = Draft.of(value).content


def _items_for(values: list[Json], drafts: Sequence[Draft]) -> list[Draft]:
    if len(values) == len(drafts):
        for draft, value in zip(drafts, values, strict=True):
            draft.become(value)
        return list(drafts)
    unused, items = list(drafts), []
    for value in values:
        equal = next((draft for draft in unused if same(draft.value(), value)), None)
        if equal:
            unused.remove(equal)
        items.append(equal or Draft.of(value))
    return items
