const PRICES = [1402, 1400.5, 1396, 1393.5, 1395, 1399, 1404.5, 1409, 1411, 1407.5];

/** Apart from the simulated venue, so that the tool can name it without loading that. */
export const STRATEGY_EXAMPLE = {
  code: `KEY = "2885_NSE"
ORDER = {"tradingsymbol": "RELIANCE", "exchange": "NSE", "quantity": 10}
first = LTP_STORE[KEY]
while LTP_STORE[KEY] > first * 0.995:
    await asyncio.sleep(1)
entry = LTP_STORE[KEY]
logger.info(f"dipped to {entry}")
await func_place_order(transaction_type="BUY", order_type="MARKET", **ORDER)
await func_place_order(transaction_type="SELL", order_type="LIMIT", price=round(entry * 1.01), **ORDER)
await asyncio.sleep(3600)
`,
  symbols: { RELIANCE: '2885_NSE' },
  replay_json: { '2885_NSE': PRICES.map((price, minute) => ({ time: `2026-01-05 10:0${minute}`, price })) },
};
