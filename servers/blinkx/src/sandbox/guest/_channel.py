"""The strategy's connection to the server, which holds the prices, the clock and the paper broker."""

import json
import math

MAX_TEXT_LENGTH = 1900
MAX_WAIT_SECONDS = 1e9

LTP_STORE = {}
stop_requested = False

_encode = json.JSONEncoder(default=str, separators=(",", ":")).encode
# These two skip the json module's Python layers, since every step of a replay calls them.
_encode_text = json.encoder.encode_basestring_ascii
_decode = json.JSONDecoder().scan_once
_notify = None
_request = None
_wait = None


def connect(notify_server, request_server, wait_for_server):
    global _notify, _request, _wait
    _notify = notify_server
    _request = request_server
    _wait = wait_for_server
    return request("start")


def truncate(text):
    if len(text) <= MAX_TEXT_LENGTH:
        return text
    return f"{text[:MAX_TEXT_LENGTH]}… [{len(text) - MAX_TEXT_LENGTH} more characters]"


def _plain_value(value):
    if isinstance(value, bool) or isinstance(value, (int, float)) and abs(value) < 1e15 and math.isfinite(value):
        return value
    return str(getattr(value, "value", value))[:100]


def keywords(given):
    """A call's arguments as the server takes them: short, plain, and without those that were left out."""
    return {name[:100]: _plain_value(value) for name, value in given.items() if value is not None}


def notify(*message):
    _notify(_encode(message))


def log(level, text):
    _notify(f'["log","{level}",{_encode_text(truncate(text))}]')


def request(*message):
    return _apply_reply(_request(_encode(message)))


def wait(seconds):
    """Lets time pass, a millisecond at least. None waits until the run is told to stop."""
    if seconds is not None and not 0.001 <= seconds <= MAX_WAIT_SECONDS:
        seconds = max(0.001, min(seconds, MAX_WAIT_SECONDS))
    _apply_reply(_wait(seconds and round(seconds * 1000)))


def _apply_reply(line):
    global stop_requested
    reply = _decode(line, 0)[0]
    LTP_STORE.update(reply["prices"])
    if "stop" in reply:
        stop_requested = True
    return reply.get("result")
