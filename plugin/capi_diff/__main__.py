"""`python -m capi_diff`."""

from .main import main

main()
