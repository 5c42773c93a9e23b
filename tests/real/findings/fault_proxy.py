"""Serves the API server at 127.0.0.1:6443 as plain HTTP on port 8001, with faults.

A file named `fault` in the working folder holds an action and a pattern for the request line:

    fail DELETE .*/pods/     answers 503 to each such request
    1234 DELETE .*/pods/     kills process 1234 at such a request
    delay PUT .*/status      keeps such a request from the server, for as long as the file is there
    slow PUT .*/status       answers each such request a second after the server did
    hold GET .*watch=true    holds back what such a request is sent, for as long as the file is there

With the first two, the request never reaches the server. The first three add it to the file `struck`.
"""

import contextlib
import http.client
import http.server
import os
import pathlib
import re
import signal
import ssl
import time


class Proxy(http.server.BaseHTTPRequestHandler):
    def handle_request(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with contextlib.suppress(ConnectionError):
            if not self.strike():
                self.forward(body)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = handle_request

    def action(self):
        try:
            action, pattern = pathlib.Path("fault").read_text().strip().split(" ", 1)
        except FileNotFoundError:
            return None
        return action if re.match(pattern, self.requestline) else None

    def strike(self):
        action = self.action()
        if action in (None, "slow", "hold"):
            return False
        if action == "fail":
            self.send_error(503)
        elif action != "delay":
            os.kill(int(action), signal.SIGKILL)
        with open("struck", "a") as struck:
            print(self.requestline, file=struck)
        while action == self.action() == "delay":
            time.sleep(0.1)
        return action != "delay"

    def forward(self, body):
        server = http.client.HTTPSConnection("127.0.0.1", 6443, context=ssl._create_unverified_context())
        with contextlib.closing(server):
            server.request(self.command, self.path, body, {**self.headers, "Authorization": "Bearer test"})
            reply = server.getresponse()
            if self.action() == "slow":
                time.sleep(1)
            self.send_response(reply.status)
            for name in ("Content-Type", "Content-Encoding", "Retry-After"):
                if name in reply.headers:
                    self.send_header(name, reply.headers[name])
            self.end_headers()
            while data := reply.read1():
                while self.action() == "hold":
                    time.sleep(0.1)
                self.wfile.write(data)


class Server(http.server.ThreadingHTTPServer):
    # The garbage collector lists every kind at once.
    request_queue_size = 256


Server(("127.0.0.1", 8001), Proxy).serve_forever()
