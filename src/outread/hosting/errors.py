"""Why a host turns down a request that is well formed."""

from outread.core.errors import OutreadError


class NotFound(OutreadError):
    """An id that opens no match, or a match that has no such thing."""


class Conflict(OutreadError):
    """A request that the match has gone past, or not yet reached."""


class Forbidden(OutreadError):
    """Something that a study, or a match against a person, does not allow."""


class TooMany(OutreadError):
    """A limit of rate. The same request will do later."""


class StoreAway(OutreadError):
    """The database cannot be used just now. The same request is safe to send again."""
