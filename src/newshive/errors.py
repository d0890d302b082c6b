"""The one family of exceptions that newshive raises. Each message names the cause and the mend."""


class NewshiveError(Exception):
    """Base of every error that newshive raises on purpose."""


class InputError(NewshiveError):
    """An input, or an option that describes it, cannot be used."""


class StoreError(NewshiveError):
    """The database cannot be opened, read or written."""


class BusyError(StoreError):
    """Another process is adding articles to this database."""


class NotFoundError(NewshiveError):
    """No article, story, topic or burst has this id."""
