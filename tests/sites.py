"""News sites on loopback."""

import threading
import time
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.sax.saxutils import escape

import pytest


class Site(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, host, port):
        super().__init__((host, port), Handler)
        self.pages, self.requests, self.headers, self.statuses = {}, [], [], []

    def url(self, path):
        return f"http://{self.server_address[0]}:{self.server_port}{path}"

    def put(self, path, body="", status=200, **headers):
        """`body` may be a function, which is given the stream to write to, even the head if no `status`."""
        self.pages[path] = (status, body.encode() if isinstance(body, str) else body, headers)
        return self.url(path)

    def article(self, path, title, text, head=""):
        paragraphs = "".join(f"<p>{escape(line)}</p>" for line in text.split("\n"))
        return self.put(
            path,
            f"<html><head><title>{escape(title)}</title>{head}</head><body>"
            f"<nav><a href='/'>Home</a> <a href='/join'>Subscribe</a></nav><article>{paragraphs}</article>"
            "<footer>All rights reserved</footer></body></html>",
        )

    def feed(self, path, items, **headers):
        """Each item is a link, or a mapping from tag to text."""
        items = [{"link": item} if isinstance(item, str) else item for item in items]
        tags = ("".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in item.items()) for item in items)
        entries = "".join(f"<item>{item}</item>" for item in tags)
        return self.put(path, f'<rss version="2.0"><channel>{entries}</channel></rss>', **headers)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        status, body, headers = self.server.pages.get(self.path, (404, b"", {}))
        for validator, condition in (("ETag", "If-None-Match"), ("Last_Modified", "If-Modified-Since")):
            if validator in headers and self.headers[condition] == headers[validator]:
                status, body = 304, b""
        self.server.headers.append(self.headers)
        self.server.statuses.append(status)
        if status:
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
        try:
            body(self.wfile) if callable(body) else self.wfile.write(body)
        except ConnectionError:
            return  # the client hung up, as it should on a page past its limits

    def log_message(self, *arguments):
        """Keeps the server's log out of the captured messages."""


@contextmanager
def serving(host="127.0.0.1", port=0):
    with Site(host, port) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        yield site
        site.shutdown()


@pytest.fixture
def new_site():
    with ExitStack() as stack:
        yield lambda *address: stack.enter_context(serving(*address))


@pytest.fixture
def site(new_site):
    return new_site()


def drip(stream):
    while True:
        stream.write(b" ")
        time.sleep(0.02)
