"""The builders of group windows and OVER windows."""

from typing import Self

from flinklint.frontend.pyflink.api import ApiObject
from flinklint.frontend.table.api.expressions import scalar_of, scalars_of
from flinklint.frontend.table.scalars import NULL, Call, Literal, Scalar, Scalars, call


class GroupWindow(ApiObject):
    def __init__(self, kind: str, sizes: Scalars, time: Scalar = NULL, name: object = None) -> None:
        self._kind = kind
        self._sizes = sizes
        self._time = time
        self._name = name

    def every(self, slide: object) -> "GroupWindow":
        return GroupWindow(self._kind, (*self._sizes, scalar_of(slide)))

    def on(self, time_field: object) -> "GroupWindow":
        return GroupWindow(self._kind, self._sizes, scalar_of(time_field))

    def alias(self, alias: object) -> "GroupWindow":
        return GroupWindow(self._kind, self._sizes, self._time, alias)

    @property
    def _key(self) -> Call:
        """As SQL would have it in GROUP BY."""
        return call(self._kind, self._time, *self._sizes)


class Tumble(ApiObject):
    @staticmethod
    def over(size: object) -> GroupWindow:
        return GroupWindow("TUMBLE", (scalar_of(size),))


class Slide(ApiObject):
    @staticmethod
    def over(size: object) -> GroupWindow:
        return GroupWindow("HOP", (scalar_of(size),))


class Session(ApiObject):
    @staticmethod
    def with_gap(gap: object) -> GroupWindow:
        return GroupWindow("SESSION", (scalar_of(gap),))


class OverWindow(ApiObject):
    def __init__(self, keys: Scalars, order: Scalars = (), frame: Scalars = ()) -> None:
        self._keys = keys
        self._order = order
        self._frame = frame
        self._name: object = None

    def order_by(self, order_by: object) -> "OverWindow":
        return OverWindow(self._keys, (scalar_of(order_by),))

    def preceding(self, preceding: object) -> "OverWindow":
        return OverWindow(self._keys, self._order, (scalar_of(preceding),))

    def following(self, following: object) -> Self:
        return self

    def alias(self, alias: object) -> "OverWindow":
        window = OverWindow(self._keys, self._order, self._frame)
        window._name = alias
        return window

    def _around(self, function: Scalar) -> Call:
        keys, order = Call("PARTITION", self._keys), Call("ORDER", self._order)
        return call("OVER", function, keys, order, Literal(self._frame))


class Over(ApiObject):
    @staticmethod
    def partition_by(*partition_by: object) -> OverWindow:
        return OverWindow(scalars_of(partition_by))

    @staticmethod
    def order_by(order_by: object) -> OverWindow:
        return OverWindow(()).order_by(order_by)
