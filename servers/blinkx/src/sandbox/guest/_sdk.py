"""The calls of BlinkX's SDK, pyblinkxapi, answered by the paper broker."""

import sys
import types
from datetime import datetime

import _channel

MAX_QUOTES = 500
TIME_FIELDS = ("order_timestamp", "exchange_timestamp", "fill_timestamp", "timestamp", "last_trade_time")


class BlinkXException(Exception):
    usual_code = 500

    def __init__(self, message, code=None):
        super().__init__(message)
        self.code = code or self.usual_code


EXCEPTIONS = {"BlinkXException": BlinkXException} | {
    f"{kind}Exception": type(f"{kind}Exception", (BlinkXException,), {"usual_code": code})
    for kind, code in {
        "General": 500,
        "Token": 403,
        "Permission": 403,
        "Order": 500,
        "Input": 400,
        "Data": 502,
        "Network": 503,
    }.items()
}

# The SDK's constants are named after their values, as in PRODUCT_MIS = "MIS" and ORDER_TYPE_SLM = "SL-M".
CONSTANTS = {
    "PRODUCT": "MIS CNC NRML CO MTF",
    "ORDER_TYPE": "MARKET LIMIT SL SL-M",
    "VARIETY": "regular amo co iceberg auction",
    "TRANSACTION_TYPE": "BUY SELL",
    "VALIDITY": "DAY IOC TTL",
    "POSITION_TYPE": "day overnight",
    "EXCHANGE": "NSE BSE NFO BFO CDS BCD MCX",
    "MARGIN": "equity commodity",
    "STATUS": "COMPLETE REJECTED CANCELLED",
}


def _data_of(reply):
    if "error_type" in reply:
        raise EXCEPTIONS[reply["error_type"]](reply["message"])
    return reply["data"]


def _call(name, **arguments):
    return _data_of(_channel.request("sdk", name, _channel.keywords(arguments)))


def _with_datetimes(rows):
    """As in the SDK, a full timestamp becomes a datetime with no zone, and a time of day stays text."""
    for row in rows:
        for field in TIME_FIELDS:
            if len(row.get(field) or "") == len("2026-01-05 10:00:00"):
                row[field] = datetime.fromisoformat(row[field])
    return rows


def _quotes(name, instruments):
    if instruments and isinstance(instruments[0], (list, tuple)):
        instruments = instruments[0]
    if len(instruments) > MAX_QUOTES:
        raise EXCEPTIONS["InputException"](f"One call quotes at most {MAX_QUOTES} instruments.")
    return _data_of(_channel.request("quotes", name, [str(one)[:100] for one in instruments]))


def _date_text(date):
    """The SDK drops a datetime's zone without converting it, and BlinkX reads the rest as IST."""
    return date.strftime("%Y-%m-%d %H:%M:%S") if isinstance(date, datetime) else date


class PyBlinkXAPI:
    """Every instance is the run's one paper account. Keys and tokens are accepted and dropped."""

    def __init__(self, api_key=None, access_token=None, *_settings, **_named_settings):
        pass

    def __getattr__(self, name):
        calls = ", ".join(call for call in vars(PyBlinkXAPI) if call.islower() and not call.startswith("_"))
        raise AttributeError(f"The paper broker has no {name}. It has {calls}")

    def set_access_token(self, access_token):
        pass

    def place_order(
        self,
        variety,
        exchange,
        tradingsymbol,
        transaction_type,
        quantity,
        product,
        order_type,
        price=None,
        validity=None,
        validity_ttl=None,
        disclosed_quantity=None,
        trigger_price=None,
        iceberg_legs=None,
        iceberg_quantity=None,
        auction_number=None,
        tag=None,
    ):
        return _call("place_order", **{name: value for name, value in locals().items() if value is not self})

    def modify_order(
        self,
        variety,
        order_id,
        parent_order_id=None,
        quantity=None,
        price=None,
        order_type=None,
        trigger_price=None,
        validity=None,
        disclosed_quantity=None,
    ):
        return _call("modify_order", **{name: value for name, value in locals().items() if value is not self})

    def cancel_order(self, variety, order_id, parent_order_id=None):
        return _call("cancel_order", variety=variety, order_id=order_id)

    exit_order = cancel_order

    def orders(self):
        return _with_datetimes(_call("orders"))

    def order_history(self, order_id):
        return _with_datetimes(_call("order_history", order_id=order_id))

    def trades(self):
        return _with_datetimes(_call("trades"))

    def order_trades(self, order_id):
        return _with_datetimes(_call("order_trades", order_id=order_id))

    def positions(self):
        return _call("positions")

    def holdings(self):
        return _call("holdings")

    def margins(self, segment=None):
        """As in the SDK, `segment` is ignored."""
        return _call("margins")

    def ltp(self, *instruments):
        return _quotes("ltp", instruments)

    def ohlc(self, *instruments):
        return _quotes("ohlc", instruments)

    def quote(self, *instruments):
        quotes = _quotes("quote", instruments)
        _with_datetimes(quotes.values())
        return quotes

    def historical_data(self, instrument_token, from_date, to_date, interval, continuous=False, oi=False):
        candles = _call(
            "historical_data",
            instrument_token=instrument_token,
            from_date=_date_text(from_date),
            to_date=_date_text(to_date),
            interval=interval,
            continuous=bool(continuous),
            oi=bool(oi),
        )
        columns = ("open", "high", "low", "close", "volume")
        return [{"date": datetime.fromisoformat(date), **dict(zip(columns, figures))} for date, *figures in candles]


for _group, _values in CONSTANTS.items():
    for _value in _values.split():
        setattr(PyBlinkXAPI, f"{_group}_{_value.replace('-', '').upper()}", _value)


def install():
    """Lets the SDK's own imports work, and gives the names that a strategy has without them."""
    package = sys.modules["pyblinkxapi"] = types.ModuleType("pyblinkxapi")
    package.PyBlinkXAPI = PyBlinkXAPI
    for name, contents in {"exceptions": EXCEPTIONS, "connect": {"PyBlinkXAPI": PyBlinkXAPI}}.items():
        module = sys.modules[f"pyblinkxapi.{name}"] = types.ModuleType(f"pyblinkxapi.{name}")
        vars(module).update(contents)
        setattr(package, name, module)
    return {"broker": PyBlinkXAPI(), **EXCEPTIONS}
