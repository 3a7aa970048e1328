"""The strategy's line to the server, which holds the prices, the clock and the paper broker."""

import json

LONGEST_TEXT = 1900

LTP_STORE = {}
stop_requested = False

_encode = json.JSONEncoder(default=str, separators=(",", ":")).encode
_decode = json.JSONDecoder().raw_decode
_tell = _ask = _wait = None


def connect(tell, ask, wait):
    global _tell, _ask, _wait
    _tell, _ask, _wait = tell, ask, wait
    return request("start")


def clip(text):
    if len(text) <= LONGEST_TEXT:
        return text
    return f"{text[:LONGEST_TEXT]}… [{len(text) - LONGEST_TEXT} more characters]"


def notify(*message):
    _tell(_encode(message))


def log(level, text):
    _tell(f'["log","{level}",{_encode(clip(text))}]')


def request(*message):
    return _take(_ask(_encode(message)))


def wait(seconds):
    """Lets time pass, a millisecond at least. None waits until the run is told to stop."""
    _take(_wait(None if seconds is None else max(1, round(min(seconds, 1e9) * 1000))))


def _take(line):
    global stop_requested
    reply = _decode(line)[0]
    LTP_STORE.update(reply["prices"])
    if "stop" in reply:
        stop_requested = True
    return reply.get("result")
