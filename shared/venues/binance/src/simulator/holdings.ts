import { DAY } from '@marketglass/core/time';
import { COINS } from '@marketglass/markets/simulation/coins';
import { type SimulatedAsset, simulatedPrice } from '@marketglass/markets/simulation/prices';
import type { SimulatedRoutes } from '@marketglass/markets/simulation/series';

const { BTC, ETH, SOL } = COINS;

/** A long of ETHUSDT and a short of SOLUSDT, in coins. */
export const POSITIONS = [
  { asset: ETH, amount: 2.5, leverage: 5 },
  { asset: SOL, amount: -20, leverage: 3 },
];
const FUTURES_CASH = 4200;
const EARN_USDT = 3000;

export const today = () => Math.floor(Date.now() / DAY) * DAY;
const text = (amount: number) => amount.toFixed(8);
const priceNow = (asset: SimulatedAsset) => simulatedPrice(asset, Date.now());
const priceAt = (asset: SimulatedAsset, share: number) =>
  (simulatedPrice(asset, today()) * share).toFixed(asset.priceDecimals);

function position({ asset, amount, leverage }: (typeof POSITIONS)[number]) {
  const entry = simulatedPrice(asset, today() - 2 * DAY);
  return {
    symbol: `${asset.name}USDT`,
    positionSide: 'BOTH',
    positionAmt: String(amount),
    entryPrice: String(entry),
    markPrice: text(priceNow(asset)),
    unRealizedProfit: text(amount * (priceNow(asset) - entry)),
    liquidationPrice: text(entry * (1 - (2 * Math.sign(amount)) / leverage)),
    marginAsset: 'USDT',
  };
}

function futuresWallet() {
  const profit = POSITIONS.map(position).reduce((total, row) => total + Number(row.unRealizedProfit), 0);
  const margin = POSITIONS.reduce(
    (total, row) => total + (Math.abs(row.amount) * priceNow(row.asset)) / row.leverage,
    0,
  );
  return {
    asset: 'USDT',
    walletBalance: text(FUTURES_CASH),
    unrealizedProfit: text(profit),
    marginBalance: text(FUTURES_CASH + profit),
    initialMargin: text(margin),
    maxWithdrawAmount: text(FUTURES_CASH + Math.min(0, profit) - margin),
  };
}

function limitOrder(orderId: number, asset: SimulatedAsset, side: string, origQty: string, share: number) {
  const terms = { symbol: `${asset.name}USDT`, side, origQty, price: priceAt(asset, share), time: today() - DAY };
  return {
    ...terms,
    orderId,
    clientOrderId: `web_${orderId}`,
    type: 'LIMIT',
    status: 'NEW',
    executedQty: '0',
    stopPrice: '0',
  };
}

function closingOrder(algoId: number, asset: SimulatedAsset, side: string, orderType: string, share: number) {
  return {
    algoId,
    clientAlgoId: `web_${algoId}`,
    algoType: 'CONDITIONAL',
    orderType,
    symbol: `${asset.name}USDT`,
    side,
    positionSide: 'BOTH',
    quantity: '0',
    algoStatus: 'NEW',
    triggerPrice: priceAt(asset, share),
    price: '0',
    closePosition: true,
    reduceOnly: true,
    createTime: today() - 2 * DAY,
  };
}

const spotBalance = (asset: string, free: number, locked = 0) => ({ asset, free: text(free), locked: text(locked) });
const overviewRow = (walletName: string, usdt: number) => ({
  activate: true,
  balance: text(usdt / priceNow(BTC)),
  walletName,
});

/** The reply of each route that takes no argument. Margin and options are off, and COIN-M is empty. */
const REPLIES: Record<string, () => unknown> = {
  '/sapi/v1/account/info': () => ({
    vipLevel: 0,
    isMarginEnabled: false,
    isFutureEnabled: true,
    isOptionsEnabled: false,
    isPortfolioMarginRetailEnabled: false,
  }),
  '/sapi/v1/account/apiRestrictions': () => ({
    enableReading: true,
    enableSpotAndMarginTrading: false,
    enableFutures: false,
    enableWithdrawals: false,
  }),
  '/sapi/v1/asset/wallet/balance': () => [
    overviewRow('Spot', 0.12 * priceNow(BTC) + 1.5 * priceNow(ETH) + 1850),
    overviewRow('USDⓈ-M Futures', Number(futuresWallet().marginBalance)),
    overviewRow('Earn', EARN_USDT),
    overviewRow('Trading Bots', 0),
  ],
  '/api/v3/account': () => ({
    balances: [
      spotBalance('BTC', 0.1, 0.02),
      spotBalance('ETH', 1, 0.5),
      spotBalance('USDT', 1850),
      spotBalance('LDUSDT', EARN_USDT),
    ],
  }),
  '/sapi/v1/asset/get-funding-asset': () => [],
  '/sapi/v1/simple-earn/flexible/position': () => ({
    rows: [{ productId: 'USDT001', asset: 'USDT', totalAmount: text(EARN_USDT), collateralAmount: '0' }],
    total: 1,
  }),
  '/sapi/v1/simple-earn/locked/position': () => ({ rows: [], total: 0 }),
  '/sapi/v1/simple-earn/account': () => ({ totalAmountInBTC: text(EARN_USDT / priceNow(BTC)) }),
  '/fapi/v3/account': () => ({ assets: [futuresWallet()] }),
  '/dapi/v1/account': () => ({ assets: [] }),
  '/fapi/v3/positionRisk': () => POSITIONS.map(position),
  '/fapi/v1/symbolConfig': () =>
    POSITIONS.map(({ asset, leverage }) => ({ symbol: `${asset.name}USDT`, marginType: 'CROSSED', leverage })),
  '/dapi/v1/positionRisk': () => [],
  '/api/v3/openOrders': () => [limitOrder(4101, BTC, 'SELL', '0.02', 1.15), limitOrder(4102, ETH, 'SELL', '0.5', 1.2)],
  '/sapi/v1/algo/spot/openOrders': () => ({ total: 0, orders: [] }),
  '/fapi/v1/openOrders': () => [{ ...limitOrder(8201, ETH, 'BUY', '1', 0.9), positionSide: 'BOTH', reduceOnly: false }],
  '/fapi/v1/openAlgoOrders': () => [
    closingOrder(9301, ETH, 'SELL', 'STOP_MARKET', 0.85),
    closingOrder(9302, SOL, 'BUY', 'TAKE_PROFIT_MARKET', 0.8),
  ],
  '/dapi/v1/openOrders': () => [],
  '/dapi/v1/openAlgoOrders': () => [],
};

export const HOLDING_ROUTES: SimulatedRoutes = Object.fromEntries(
  Object.entries(REPLIES).map(([path, reply]) => [path, () => Response.json(reply())]),
);
