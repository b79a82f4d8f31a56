"""A serving certificate that is read again when its files change, as they do when cert-manager renews it."""

import logging
import os
import ssl

from capi_normalizers import UsageError

_log = logging.getLogger(__name__)


class Certificate:
    def __init__(self, cert: str, key: str) -> None:
        self._files = cert, key
        self._seen = self._stamps()
        self.context = self._current = self._load()
        self.context.sni_callback = self._on_handshake

    def _stamps(self) -> list[tuple[int, int, int]]:
        return [(status.st_ino, status.st_mtime_ns, status.st_size) for status in map(os.stat, self._files)]

    def _load(self) -> ssl.SSLContext:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            context.load_cert_chain(*self._files, password="")
        except ssl.SSLError:
            raise UsageError("{} and {} are no PEM certificate and its unencrypted key".format(*self._files)) from None
        return context

    def _on_handshake(self, connection: ssl.SSLObject | ssl.SSLSocket, name: str | None, _: object) -> None:
        try:
            if (stamps := self._stamps()) != self._seen:
                self._seen = stamps
                self._current = self._load()
                _log.info("read the renewed certificate")
        except (OSError, UsageError) as error:
            _log.warning("keeping the old certificate: %s", error)
        connection.context = self._current
