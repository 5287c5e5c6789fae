"""Runs a command with its output in a file, and prints its time and peak memory as JSON.

Usage: measure.py OUTPUT SECONDS PROGRAM [ARGUMENT...]
A command that takes more than SECONDS (0 for no limit) is stopped, and null is printed.
Node cannot ask for a child's peak memory, so the parent of every timed command is this script.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path


def give_up(*_):
    child.kill()
    child.wait()
    print("null")
    sys.exit()


signal.signal(signal.SIGALRM, give_up)
with Path(sys.argv[1]).open("wb") as output:
    start = time.perf_counter()
    child = subprocess.Popen(sys.argv[3:], stdin=subprocess.DEVNULL, stdout=output)
    signal.setitimer(signal.ITIMER_REAL, float(sys.argv[2]))
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    signal.setitimer(signal.ITIMER_REAL, 0)
megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
print(json.dumps({"seconds": seconds, "megabytes": megabytes}))
sys.exit(os.waitstatus_to_exitcode(status))
