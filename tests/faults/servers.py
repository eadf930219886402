"""A loopback server that fails as real ones do."""

import socket
import struct
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PAGE = b"<!-- portal -->\n<!DOCTYPE html><html><p>Sign in to use this network.</p></html>"
FAULTS = ("404", "error page", "page as 200", "empty", "cut", "cut, no length", "reset", "stall", "changed")


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, path = self.server, self.path.partition("?")[0]
        server.requests.append((self.command, path, self.headers["Range"]))
        fault = server.fault if self.command == "GET" and path.endswith(server.faulty) else None
        if fault == "stall":  # once, since a client that retries would wait many times
            server.fault = "404"
        found = server.files.get(path)
        body, headers = found if isinstance(found, tuple) else (found, {})
        status, half = 200, len(body or b"") // 2
        if body is None or fault == "404":
            status, body = 404, b"Not found"
        elif fault in ("error page", "page as 200"):
            status, body = 200 if "200" in fault else 503, PAGE
        elif fault in ("empty", "changed"):
            body = b"" if fault == "empty" else body[:half] + bytes([body[half] ^ 1]) + body[half + 1 :]
        elif server.resumes and self.headers["Range"]:
            start, size = int(self.headers["Range"].removeprefix("bytes=").partition("-")[0]), len(body)
            status, body = 206 if start < size else 416, body[start:]
            headers = {**headers, "Content-Range": f"bytes {start}-{size - 1}/{size}"}
        self.send_response(status)
        length = {} if fault == "cut, no length" else {"Content-Length": len(body)}
        for name, value in {**headers, **length}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            with suppress(OSError):
                cut = fault in ("cut", "cut, no length", "reset", "stall")
                self.wfile.write(body[: len(body) // 2] if cut else body)
                if fault == "stall":
                    self.connection.recv(1)  # until the client gives up
                elif fault == "reset":
                    self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                    self.rfile.close()
                    self.connection.close()

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(files):
    """`files` has each path's bytes, or bytes and headers. `fault` strikes the paths that end in `faulty`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.files, server.requests, server.fault, server.faulty = files, [], None, ""
        server.address, server.resumes = f"http://127.0.0.1:{server.server_port}", True
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()
