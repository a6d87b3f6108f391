"""A TCP proxy in front of Neo4j that can lose a commit, or the reply to one."""

import select
import socket
import threading
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

COMMIT = b"\x00\x02\xb0\x12\x00\x00"


class Proxy(ThreadingTCPServer):
    """`fates` yields what becomes of each commit: "reply lost", "commit lost", or else it goes through."""

    daemon_threads = True

    def __init__(self, uri):
        super().__init__(("127.0.0.1", 0), Relay)
        parts = urlsplit(uri)
        self.target = parts.hostname, parts.port
        self.uri = f"bolt://{parts.netloc.rpartition('@')[0]}@127.0.0.1:{self.server_address[1]}"
        self.fates = iter(())
        self.after_loss = lambda: None
        self.down = False
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Relay(BaseRequestHandler):
    def handle(self):
        proxy, client = self.server, self.request
        with suppress(ConnectionError), socket.create_connection(proxy.target) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while not proxy.down:
                source = select.select([client, server], [], [])[0][0]
                if not (data := source.recv(2**16)):
                    return
                fate = next(proxy.fates, None) if source is client and data.endswith(COMMIT) else None
                if fate == "reply lost":
                    server.sendall(data)
                    server.recv(2**16)
                    proxy.after_loss()
                if fate in ("reply lost", "commit lost"):
                    return
                (server if source is client else client).sendall(data)
