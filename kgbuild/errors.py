"""The errors that a user can cause. Each message names the cause and, if there is one, the fix."""


class KgbuildError(Exception):
    """A wrong call, query, database or model. The command line prints it and exits with 2."""


class ReadError(KgbuildError):
    """One input cannot be read. An ingest records the cause and goes on with the other papers."""
