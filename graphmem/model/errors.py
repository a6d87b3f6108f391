"""Every error that graphmem raises. Each message names the cause and the cure."""


class GraphmemError(Exception):
    """The root of all of graphmem's errors."""


class InputError(GraphmemError, ValueError):
    """An argument or a file cannot be used as given. Nothing was written."""


class NotFoundError(GraphmemError, LookupError):
    """No episode, fact or entity goes by that id or name."""


class StoreError(GraphmemError):
    """The store cannot be reached, opened or written."""


class ModelError(GraphmemError):
    """A model cannot be had, or is not the one that the memory was built with."""


class ExtractionError(GraphmemError):
    """An extractor failed on an observation."""


class UnavailableError(ExtractionError):
    """An extractor cannot answer now. The episode is stored, and waits for `reindex(pending=True)`."""
