"""Serve the site that this file is in. It needs nothing but Python."""

import argparse
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class Handler(SimpleHTTPRequestHandler):
    # Python would ask the system, and some Windows machines say that a script is plain
    # text. A browser refuses a script, a style or a drawing that has the wrong type.
    extensions_map = {
        ".css": "text/css",
        ".html": "text/html",
        ".js": "text/javascript",
        ".json": "application/json",
        ".mjs": "text/javascript",
        ".svg": "image/svg+xml",
        ".wasm": "application/wasm",
    }


class Server(ThreadingHTTPServer):
    request_queue_size = 128  # A class asks for many files at once.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("port", nargs="?", type=int, default=8000)
    parser.add_argument(
        "--share", action="store_true", help="let other computers open it too"
    )
    arguments = parser.parse_args()
    handler = partial(Handler, directory=str(Path(__file__).parent))
    host = "" if arguments.share else "127.0.0.1"
    try:
        server = Server((host, arguments.port), handler)
    except (OSError, OverflowError) as error:
        parser.error(f"cannot use port {arguments.port} ({error}). Give another.")
    address = f"http://localhost:{server.server_port}/"
    print(f"The site is at {address} until you press Ctrl+C.", flush=True)
    with server, suppress(KeyboardInterrupt):
        server.serve_forever()


if __name__ == "__main__":
    main()
