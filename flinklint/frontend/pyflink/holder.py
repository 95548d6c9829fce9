"""The base of the models that hold streams, on which no call may pass unnoticed."""

from flinklint.frontend.pyflink.api import ApiObject
from flinklint.frontend.pyflink.refusals import reject_if_pinned
from flinklint.interpreter.host import ABSENT


class StreamHolder(ApiObject):
    """A subclass defines every public method of the real class, and `_flows`."""

    def _missing(self, name: str) -> object:
        if name.startswith("_"):
            return ABSENT
        from flinklint.frontend.pyflink.opaque import unknown_method

        reject_if_pinned(type(self).__name__, name)
        return unknown_method(self, name)
