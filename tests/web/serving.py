"""A real `outread serve` process, for tests in any folder."""

import subprocess

import httpx

from tests.support import OUTREAD


class Server:
    """Serves on a free port of loopback, with its database in `folder`. `http` is a client."""

    def __init__(self, folder, *options):
        self.database = f"sqlite:///{folder / 'outread.db'}"
        self.options = list(map(str, options))
        self.start()

    def start(self, port=0):
        command = [*OUTREAD, "serve", "--port", str(port), "--db", self.database, *self.options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().split()[-1]
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False)

    def kill(self):
        """As `kill -9` does."""
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        self.http.close()

    def restart(self):
        self.kill()
        self.start(httpx.URL(self.url).port)

    def new_match(self, **body):
        response = self.http.post("/api/matches", json=body)
        assert response.status_code == 201, response.text
        return response.json()

    def send(self, match, move):
        """The response to a move for the round that `match` is in."""
        body = {"round": match["round"], "move": move}
        return self.http.post(f"/api/matches/{match['id']}/moves", json=body)

    def play(self, match, *moves):
        for move in moves:
            response = self.send(match, move)
            assert response.status_code == 200, response.text
            match = response.json()
        return match

    def read(self, match, **query):
        return self.http.get(f"/api/matches/{match['id']}", params=query).json()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
