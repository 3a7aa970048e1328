# Checks the SDK's calls from the inside. RELIANCE is 100 and then 104 on Monday, 110 on Tuesday and 99 on Wednesday.
import inspect
from datetime import date, datetime, timedelta, timezone

from pyblinkxapi import exceptions


def has(row, **expected):
    assert {name: row[name] for name in expected} == expected, row


def raises(kind, code, text, call, *args, **named):
    try:
        call(*args, **named)
    except exceptions.BlinkXException as error:
        assert (type(error), error.code) == (kind, code) and text in str(error), repr(error)
    else:
        raise AssertionError(f"no {text}")


def place(side, quantity, order_type="MARKET", **rest):
    return broker.place_order("regular", "NSE", "RELIANCE", side, quantity, "CNC", order_type, **rest)


def arguments(call):
    return " ".join(inspect.signature(call).parameters)


assert arguments(broker.place_order) == (
    "variety exchange tradingsymbol transaction_type quantity product order_type price validity validity_ttl "
    "disclosed_quantity trigger_price iceberg_legs iceberg_quantity auction_number tag"
)
assert arguments(broker.modify_order) == (
    "variety order_id parent_order_id quantity price order_type trigger_price validity disclosed_quantity"
)
assert (broker.ORDER_TYPE_SLM, broker.VARIETY_AMO, broker.STATUS_CANCELLED) == ("SL-M", "amo", "CANCELLED")

bought = place("BUY", 10, tag="mine")
assert bought == "1"
now = datetime(2026, 1, 5, 10)
has(broker.orders()[0], status="COMPLETE", average_price=100, filled_quantity=10, price=0, tag="mine", order_timestamp=now)
has(broker.trades()[0], order_id="1", quantity=10, average_price=100, fill_timestamp=now, order_timestamp="10:00:00")
assert broker.order_trades(bought) == broker.trades()
has(broker.margins("commodity")["equity"], net=4000)

stop = place("SELL", 10, "SL", price=89, trigger_price=90)
assert broker.modify_order("regular", int(stop), trigger_price=91) == stop
has(broker.orders()[1], status="TRIGGER PENDING", trigger_price=91, price=89, pending_quantity=10, order_type="SL")
assert broker.exit_order("regular", stop) == stop
assert [state["status"] for state in broker.order_history(stop)] == [
    *("PUT ORDER REQ RECEIVED", "VALIDATION PENDING", "OPEN PENDING", "TRIGGER PENDING"),
    *("MODIFY VALIDATION PENDING", "MODIFY PENDING", "MODIFIED", "TRIGGER PENDING", "CANCELLED"),
]
raises(OrderException, 500, "it is cancelled", broker.cancel_order, "regular", stop)
raises(InputException, 400, "no order with the id", broker.order_history, "99")
raises(InputException, 400, "quantity must be", place, "BUY", 0)
raises(InputException, 400, "iceberg_legs", place, "BUY", 1, iceberg_legs=2)
assert len(broker.orders()) == 2
refused = broker.order_history(place("BUY", 1000))[-1]
assert refused["status"] == "REJECTED" and "Insufficient funds" in refused["status_message"]
assert not hasattr(broker, "place_gtt")

await asyncio.sleep(60)
has(broker.positions()["day"][0], product="CNC", quantity=10, average_price=100, last_price=104, pnl=40, buy_value=1000)
assert broker.holdings() == []

await asyncio.sleep(86_400 - 60)
assert broker.orders() == broker.trades() == [] and broker.positions() == {"net": [], "day": []}
has(broker.holdings()[0], tradingsymbol="RELIANCE", quantity=0, t1_quantity=10, average_price=100, pnl=100, close_price=104)
assert broker.ltp("NSE:RELIANCE", "NSE:NOSUCHCO") == {"NSE:RELIANCE": {"instrument_token": 738561, "last_price": 110}}
has(broker.ohlc(["NSE:RELIANCE"])["NSE:RELIANCE"]["ohlc"], open=110, high=110, low=110, close=104)
has(broker.quote("NSE:RELIANCE")["NSE:RELIANCE"], net_change=6, timestamp=now + timedelta(days=1))
monday = datetime(2026, 1, 5, tzinfo=timezone(timedelta(hours=5.5)))
assert broker.historical_data(738561, date(2026, 1, 1), "2026-01-31", "day") == [
    {"date": monday, "open": 100, "high": 104, "low": 100, "close": 104, "volume": 0}
]
raises(InputException, 400, "interval must be", broker.historical_data, 738561, now, now, "2minute")

await asyncio.sleep(86_400)
place("SELL", 4)
has(broker.holdings()[0], quantity=6, t1_quantity=0, used_quantity=4)
has(broker.positions()["net"][0], quantity=-4, sell_price=99)
print("checked")
