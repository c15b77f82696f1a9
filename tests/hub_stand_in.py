"""As much of the Hugging Face Hub as the real clients need to push and fetch, on loopback."""

import base64
import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

_REPO = r"(?P<repo>[^/]+/[^/]+)"
_API = rf"/api/(?:models|datasets)/{_REPO}"


class Repo:
    def __init__(self, private):
        self.private = private
        self.commits = {}
        self.commit({})

    def commit(self, files):
        self.head = hashlib.sha1(str(len(self.commits)).encode() + repr(files).encode()).hexdigest()
        self.commits[self.head] = files

    def at(self, revision):
        commit = self.head if revision in (None, "main") else revision
        return commit, self.commits[commit]


class Handler(BaseHTTPRequestHandler):
    def create(self):
        request = json.loads(self.body)
        name = f"{request['organization']}/{request['name']}"
        private = request.get("private") or request.get("visibility") == "private"
        self.server.repos.setdefault(name, Repo(private))
        prefix = "datasets/" * (request.get("type") == "dataset")
        return {"url": f"http://{self.headers['Host']}/{prefix}{name}"}

    def validate(self):
        return {}

    def preupload(self, repo):
        files = json.loads(self.body)["files"]
        return {
            "files": [
                {"path": file["path"], "uploadMode": "regular", "shouldIgnore": False} for file in files
            ]
        }

    def commit(self, repo):
        files = dict(self.server.repos[repo].at("main")[1])
        for line in map(json.loads, self.body.splitlines()):
            if line["key"] == "file":
                files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
            elif line["key"] == "deletedFile":
                del files[line["value"]["path"]]
        self.server.repos[repo].commit(files)
        head = self.server.repos[repo].head
        return {"commitOid": head, "commitUrl": f"http://{self.headers['Host']}/{repo}/commit/{head}"}

    def info(self, repo, revision):
        commit, files = self.server.repos[repo].at(revision)
        return {"id": repo, "sha": commit, "siblings": [{"rfilename": name} for name in files]}

    def tree(self, repo, revision):
        _, files = self.server.repos[repo].at(revision)
        return [
            {"type": "file", "path": name, "size": len(content), "oid": hashlib.sha1(content).hexdigest()}
            for name, content in files.items()
        ]

    def resolve(self, repo, revision, name):
        commit, files = self.server.repos[repo].at(revision)
        self.extra_headers = {"X-Repo-Commit": commit}
        self.extra_headers["ETag"] = f'"{hashlib.sha1(files[name]).hexdigest()}"'
        return files[name]

    ROUTES = (
        ("/api/repos/create", create),
        ("/api/validate-yaml", validate),
        (rf"{_API}/preupload/main", preupload),
        (rf"{_API}/commit/main", commit),
        (rf"{_API}(?:/revision/(?P<revision>\w+))?", info),
        (rf"{_API}/(?:tree|paths-info)/(?P<revision>\w+)", tree),
        (rf"(?:/datasets)?/{_REPO}/resolve/(?P<revision>\w+)/(?P<name>.+)", resolve),
    )

    def answer(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.extra_headers, path = {}, unquote(urlsplit(self.path).path)
        try:
            matches = [
                (match, route) for pattern, route in self.ROUTES if (match := re.fullmatch(pattern, path))
            ]
            match, route = matches[0]
            status, content = 200, route(self, **match.groupdict())
        except LookupError:
            status, content = 404, {"error": "not found"}
            self.extra_headers["X-Error-Code"] = "EntryNotFound" if self.extra_headers else "RepoNotFound"
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {**self.extra_headers, "Content-Length": len(content)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else content)

    do_GET = do_HEAD = do_POST = answer

    def log_message(self, *_):
        pass


@contextmanager
def serving(home):
    """The stand-in's repos by name, and the environment variables that point a new process at it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.repos = {}
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        variables = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_TOKEN": "hf_dummy"}
        variables |= {"HF_HOME": str(home), "HF_HUB_CACHE": str(home / "hub"), "NO_PROXY": "127.0.0.1"}
        yield server.repos, variables | {"HF_HUB_OFFLINE": "0", "HF_HUB_DISABLE_XET": "1"}
        server.shutdown()
