SHARE = dict(exchange="NSE", tradingsymbol="RELIANCE", quantity=100, product="MIS")

def last_price():
    return broker.ltp("NSE:RELIANCE")["NSE:RELIANCE"]["last_price"]

def status(order_id):
    return broker.order_history(order_id)[-1]["status"]

await asyncio.sleep(15 * 60)
day = broker.ohlc("NSE:RELIANCE")["NSE:RELIANCE"]["ohlc"]
entry = broker.place_order("regular", transaction_type="BUY", order_type="SL-M", trigger_price=day["high"] + 1, **SHARE)
while status(entry) != "COMPLETE":
    await asyncio.sleep(60)

stop_at = day["low"]
stop = broker.place_order("regular", transaction_type="SELL", order_type="SL-M", trigger_price=stop_at, **SHARE)
while status(stop) == "TRIGGER PENDING":
    if last_price() - 6 > stop_at:
        stop_at = round(last_price() - 5, 1)
        broker.modify_order("regular", stop, trigger_price=stop_at)
    await asyncio.sleep(60)
