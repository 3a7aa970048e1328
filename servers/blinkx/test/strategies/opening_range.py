# Buy a break of the first 15 minutes' high, with a stop at their low that trails the price by 10.
from datetime import datetime, time

from pyblinkxapi import PyBlinkXAPI

api = PyBlinkXAPI(api_key="unused")
SHARE = dict(exchange="NSE", tradingsymbol="RELIANCE", quantity=100, product=api.PRODUCT_MIS)


def last_price():
    return api.ltp("NSE:RELIANCE")["NSE:RELIANCE"]["last_price"]


def status(order_id):
    return api.order_history(order_id)[-1]["status"]


while datetime.now().time() < time(9, 30):
    await asyncio.sleep(300)

token = api.ltp("NSE:RELIANCE")["NSE:RELIANCE"]["instrument_token"]
opening = api.historical_data(token, datetime.now().replace(hour=9, minute=15), datetime.now(), "15minute")[0]
high, stop_at = opening["high"], opening["low"]
logger.info(f"range {stop_at} to {high}")

entry = api.place_order("regular", transaction_type="BUY", order_type="SL", trigger_price=high + 1, price=high + 11, **SHARE)
while status(entry) != api.STATUS_COMPLETE:
    await asyncio.sleep(300)

stop = api.place_order("regular", transaction_type="SELL", order_type="SL-M", trigger_price=stop_at, **SHARE)
while status(stop) == "TRIGGER PENDING":
    if last_price() - 10 > stop_at:
        stop_at = last_price() - 10
        api.modify_order("regular", stop, trigger_price=stop_at)
        logger.info(f"stop moved to {stop_at}")
    await asyncio.sleep(300)

logger.info(f"profit {api.positions()['net'][0]['pnl']}")
