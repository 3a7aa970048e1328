"""The strategy's line to the server, which holds the prices, the clock and the paper broker."""

import json

LONGEST_TEXT = 1900

LTP_STORE = {}
stop_requested = False

_encode = json.JSONEncoder(default=str, separators=(",", ":")).encode
_decode = json.JSONDecoder().raw_decode
_tell = _ask = _set_clock = None


def connect(tell, ask, use_virtual_clock):
    global _tell, _ask, _set_clock
    _tell, _ask = tell, ask
    job = request("start")
    if job["virtual_start"] is not None:
        _set_clock = use_virtual_clock(job["virtual_start"])
    return job


def clip(text):
    if len(text) <= LONGEST_TEXT:
        return text
    return f"{text[:LONGEST_TEXT]}… [{len(text) - LONGEST_TEXT} more characters]"


def notify(*message):
    _tell(_encode(message))


def log(level, text):
    _tell(f'["log","{level}",{_encode(clip(text))}]')


def request(*message):
    return _exchange(_encode(message))


def wait(seconds):
    """Lets time pass. None waits until the run is told to stop."""
    _exchange(f'["wait",{"null" if seconds is None else round(min(seconds, 1e9) * 1000)}]')


def _exchange(line):
    global stop_requested
    reply = _decode(_ask(line))[0]
    LTP_STORE.update(reply["prices"])
    if _set_clock:
        _set_clock(reply["now"])
    if "stop" in reply:
        stop_requested = True
    return reply.get("result")
