# Buy a NIFTY call spread, and close both legs once it has made 1,000 rupees.
LEGS = {"NIFTY26JUN26000CE": "BUY", "NIFTY26JUN26200CE": "SELL"}


def trade(symbol, side):
    price = broker.ltp([f"NFO:{symbol}"])[f"NFO:{symbol}"]["last_price"]
    return broker.place_order("regular", "NFO", symbol, side, 65, "NRML", "LIMIT", price)


for symbol, side in LEGS.items():
    trade(symbol, side)
logger.info(f"free {broker.margins()['equity']['net']}")

while sum(position["pnl"] for position in broker.positions()["net"]) < 1000:
    await asyncio.sleep(60)

for position in reversed(broker.positions()["net"]):
    trade(position["tradingsymbol"], "SELL" if position["quantity"] > 0 else "BUY")
logger.info(f"free {broker.margins()['equity']['net']}")
