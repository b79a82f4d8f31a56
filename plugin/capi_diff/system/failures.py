"""Telling of a fault of our own."""

import os


def internal(error: Exception) -> str:
    """Where it happened, and not the exception's own text, which could quote a Secret."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    where = f"{os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno}" if trace else "?"
    return f"internal error ({type(error).__name__} at {where}); please report it"
