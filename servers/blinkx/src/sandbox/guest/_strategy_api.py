"""The names that BlinkX's hosted run_strategy puts in a strategy's scope, and the paper broker's."""

import asyncio
import functools
import io
import logging
import sys

import _channel
import _sdk

PAPER_TOKEN = "paper-token"


async def subscribe(scrip_code, exchange="NSE"):
    return _channel.request("subscribe", str(scrip_code)[:100], str(exchange)[:100])


async def unsubscribe(scrip_code, exchange="NSE"):
    return _channel.request("unsubscribe", str(scrip_code)[:100], str(exchange)[:100])


async def func_place_order(tradingsymbol=None, *, token=None, api_url=None, **order):
    return _channel.request("order", _channel.keywords({"tradingsymbol": tradingsymbol, **order}))


class Token(dict):
    """A dict that can also be awaited, since BlinkX does not say whether its get_token is a coroutine."""

    def __await__(self):
        yield from ()
        return self


def get_token(session_id=None):
    return Token(status="ok", access_token=PAPER_TOKEN)


@functools.lru_cache
def _level_name(level):
    return ("debug", "debug", "info", "warning", "error", "critical")[max(0, min(level // 10, 5))]


class RunLogHandler(logging.Handler):
    def emit(self, record):
        _channel.log(_level_name(record.levelno), self.format(record))


class StrategyLogger(logging.Logger):
    def _log(self, level, msg, args, *more, **options):
        # Strategies log at every step, and building a LogRecord would take most of a replay's time.
        if args or more or options or self.handlers or self.filters:
            super()._log(level, msg, args, *more, **options)
        else:
            _channel.log(_level_name(level), str(msg))


class LogStream(io.TextIOBase):
    def __init__(self, level):
        self._level = level
        self._pending = ""

    def write(self, text):
        *lines, self._pending = (self._pending + text).split("\n")
        for line in lines:
            _channel.log(self._level, line)
        if len(self._pending) > _channel.MAX_TEXT_LENGTH:
            self.flush()
        return len(text)

    def flush(self):
        if self._pending:
            line = self._pending
            self._pending = ""
            _channel.log(self._level, line)


def install(session_id):
    """Sends all output to the run's log, and gives the strategy's global names."""
    sys.stdout = LogStream("info")
    sys.stderr = LogStream("error")
    sys.stdin = io.StringIO()
    logging.basicConfig(handlers=[RunLogHandler()], level=logging.INFO, format="%(message)s", force=True)
    logger = StrategyLogger("strategy", logging.DEBUG)
    logger.parent = logging.root
    logger.manager = logging.root.manager
    return {
        "LTP_STORE": _channel.LTP_STORE,
        "subscribe": subscribe,
        "unsubscribe": unsubscribe,
        "func_place_order": func_place_order,
        "get_token": get_token,
        "logger": logger,
        "asyncio": asyncio,
        "session_id": session_id,
        **_sdk.install(),
    }
