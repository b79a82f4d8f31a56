"""The capi-diff program. Its interface is the command line; every module here is private."""

__version__ = "0.3.0"
