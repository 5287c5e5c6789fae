"""Runs the bundled JavaScript."""

import atexit
import json
import os
import shutil
import subprocess
import sys
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, cast

from ._data import FairsetError, Stored, Table, hand_over, plain

BUNDLE = Path(__file__).parent / "node"
SCREEN_TYPE = "application/vnd.fairset.screen+json"
NEEDS_NODE = "Fairset needs Node 20.19 or later: put it on PATH, or set FAIRSET_NODE to its path."


def node() -> str:
    found = shutil.which(os.environ.get("FAIRSET_NODE") or "node")
    if found is None:
        raise FairsetError(NEEDS_NODE, "no-node")
    return found


def main() -> None:
    """The command line."""
    try:
        sys.exit(subprocess.call([node(), BUNDLE / "cli.js", *sys.argv[1:]]))
    except FairsetError as error:
        print(f"fairset: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)


class Status:
    """Progress, as one output that is updated in place. Outside a notebook, only a stalled server is told of."""

    handle: Any = None
    notice: str | None = None

    def show(self, progress: dict[str, Any]) -> None:
        if "ipykernel" not in sys.modules:
            if progress.get("notice", self.notice) != self.notice:
                self.notice = progress["notice"]
                print(repr(self.notice)[1:-1], file=sys.stderr, flush=True)
            return
        from IPython.display import display

        output = {SCREEN_TYPE: {"screen": "progress", "data": progress}, "text/plain": progress["stage"]}
        if self.handle:
            self.handle.update(output, raw=True)
        else:
            self.handle = display(output, raw=True, display_id=True)

    def clear(self) -> None:
        if self.handle:
            self.handle.update({"text/plain": ""}, raw=True)


def accepted(estimate: str) -> bool:
    print(estimate, flush=True)
    with suppress(EOFError, NotImplementedError, OSError):  # Nobody is there to ask.
        return input("Start? [y/N] ").strip().lower() in ("y", "yes")
    raise FairsetError("Nothing was sent. To accept this estimate, add yes=True.", "declined")


class Bridge:
    """A Node process that is kept for the next call. It ends by itself when Python does."""

    def __init__(self) -> None:
        self.surroundings = surroundings()
        command = [node(), "--expose-gc", str(BUNDLE / "bridge.js")]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT)
        self.input, self.output = cast(IO[bytes], self.process.stdin), cast(IO[bytes], self.process.stdout)

    def send(self, **message: Any) -> None:
        line = json.dumps({"jsonrpc": "2.0", **message}, default=plain, allow_nan=False)
        with suppress(OSError):  # If Node has ended, its output says why.
            self.input.write(line.encode() + b"\n")
            self.input.flush()

    def ask(self, method: str, params: dict[str, Any], status: Status) -> dict[str, Any]:
        """Makes one JSON-RPC request, and serves Node's own until the response comes."""
        self.send(id=0, method=method, params=params)
        said = ""
        for line in self.output:
            match json.loads(line) if line.startswith(b'{"') else line.decode(errors="replace"):
                case {"method": "warn", "params": {"text": text}}:
                    warnings.warn(text, stacklevel=4)
                case {"method": "confirm", "params": {"text": text}, "id": asked}:
                    self.send(id=asked, result=accepted(text))
                case {"method": "progress", "params": dict(progress)}:
                    status.show(progress)
                case dict(response):
                    return response
                case text:
                    said += text
        raise FairsetError(f"Node ended unexpectedly. {NEEDS_NODE}\n{said[-2000:]}", "internal")

    def close(self) -> None:
        """Closing its input first lets a study record the answers that it has."""
        with suppress(OSError, subprocess.TimeoutExpired):
            self.input.close()
            self.process.wait(timeout=2)
        self.process.kill()
        self.process.wait()
        self.output.close()


def surroundings() -> tuple[Path, dict[str, str]]:
    """What a process inherits, and so what makes a kept one out of date."""
    return Path.cwd(), dict(os.environ)


# By Python's own process, since a fork must not share one. A thread takes one out while it uses it.
idle: dict[int, Bridge] = {}


@atexit.register
def close_idle() -> None:
    if bridge := idle.pop(os.getpid(), None):
        bridge.close()


def request(method: str, *operands: Table | Stored, **params: Any) -> Any:
    bridge, status = idle.pop(os.getpid(), None) or Bridge(), Status()
    if bridge.process.poll() is not None or bridge.surroundings != surroundings():
        bridge.close()
        bridge = Bridge()
    with tempfile.TemporaryDirectory(prefix="fairset-") as folder:
        try:
            handed = [hand_over(operand, Path(folder) / f"{k}-") for k, operand in enumerate(operands)]
            response = bridge.ask(method, {"operands": handed, **params}, status)
        except BaseException:
            bridge.close()
            raise
        finally:
            status.clear()
    if idle.setdefault(os.getpid(), bridge) is not bridge:
        bridge.close()
    if "error" in response:
        raise FairsetError(response["error"]["message"], response["error"]["data"]["problem"]["code"])
    return response["result"]
