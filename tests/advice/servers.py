"""A loopback HTTP server for tests. Run as a script, this file is an MCP server on standard input and output."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def serving(respond):
    """Yield a URL and the requests received. `respond(request)` gives a status and a body, or None to hang."""
    requests, done = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            requests.append({"path": self.path, "headers": self.headers, "body": json.loads(body or "null")})
            if (response := respond(requests[-1])) is None:
                done.wait()
                return
            content = json.dumps(response[1]).encode() if response[1] is not None else b""
            self.send_response(response[0])
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            done.set()
            server.shutdown()


if __name__ == "__main__":
    from mcp.server import MCPServer

    ledger = MCPServer("Ledgerly")

    @ledger.tool()
    def create_bill(reference: str) -> str:
        return reference

    ledger.run()
