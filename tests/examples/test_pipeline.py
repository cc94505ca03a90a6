import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


class Collection(BaseHTTPRequestHandler):
    """Answers with the server's `refusals` in turn, then accepts all but the first article."""

    def do_POST(self):
        articles = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["articles"]
        self.server.requests.append((self.path, self.headers["Authorization"], len(articles)))
        results = [{"id": article["id"], "relation": "new", "story": "s1"} for article in articles]
        results[0] = {"id": articles[0]["id"], "error": {"code": "empty_article", "detail": "no words"}}
        status = self.server.refusals.pop(0) if self.server.refusals else 200
        self.send_response(status)
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(json.dumps({"results": results} if status == 200 else {"detail": "no"}).encode())


@pytest.fixture
def run_pipeline():
    with HTTPServer(("127.0.0.1", 0), Collection) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()

        def run(*refusals):
            server.refusals, server.requests = list(refusals), []
            url = f"http://127.0.0.1:{server.server_port}"
            command = [sys.executable, EXAMPLES / "pipeline.py", EXAMPLES / "feed.jsonl", "--url", url]
            environment = os.environ | {"SAMESTORY_API_KEY": "secret", "no_proxy": "127.0.0.1"}
            return subprocess.run(command, env=environment, capture_output=True, text=True), server.requests

        yield run
        server.shutdown()


def test_a_busy_server_is_asked_again(run_pipeline):
    result, requests = run_pipeline(429, 503)
    assert requests == [("/collections/news/articles", "Bearer secret", 30)] * 3
    assert (result.returncode, len(result.stdout.splitlines())) == (0, 29)
    assert result.stderr.count("trying again in 0 s") == 2
    assert "n01: no words" in result.stderr


@pytest.mark.parametrize(("refusals", "attempts"), [([401], 1), ([429] * 20, 8)])
def test_a_lasting_refusal_ends_the_run(run_pipeline, refusals, attempts):
    result, requests = run_pipeline(*refusals)
    assert (result.returncode, len(requests)) == (1, attempts)
    assert str(refusals[0]) in result.stderr.splitlines()[-1]
