import { sum } from '@marketglass/core/decimal';
import type { LedgerType } from '@marketglass/markets/model/ledger';
import { MAIN_DEX, USDC, walletOf } from '../market/names.ts';
import type { Change } from '../replies/history.ts';

/** What a change did to one token in one wallet. */
interface Movement {
  type: LedgerType;
  token: string;
  amount: number;
  wallet: string | null;
}

const PERPS = walletOf(MAIN_DEX);

const between = (from: string, to: string, token: string, amount: number): Movement[] => [
  { type: 'transfer', token, amount: -amount, wallet: from },
  { type: 'transfer', token, amount, wallet: to },
];

const other = (token: string, amount: number, wallet: string | null): Movement => ({
  type: 'other',
  token,
  amount,
  wallet,
});

type Payment = Extract<Change, { type: 'send' | 'spotTransfer' }>;

/** The sender pays the fees. They are part of a withdrawal, but a cost of a move between one's own wallets. */
function paymentMovements(payment: Omit<Payment, 'type'>, user: string): Movement[] {
  const { token, amount } = payment;
  const walletNamed = (dex: string) => (dex === 'spot' ? dex : walletOf(dex));
  const from = walletNamed(payment.sourceDex);
  const to = walletNamed(payment.destinationDex);
  const isIncoming = payment.destination === user;
  if (isIncoming && payment.user !== user) return [{ type: 'deposit', token, amount, wallet: to }];
  const type = isIncoming ? 'fee' : 'withdrawal';
  const fees: Movement[] = [
    { type, token: payment.feeToken ?? USDC, amount: -payment.fee, wallet: from },
    { type, token: 'HYPE', amount: -payment.nativeTokenFee, wallet: 'spot' },
  ];
  if (isIncoming) return [...between(from, to, token, amount), ...fees];
  const total = sum([-amount, ...fees.filter((fee) => fee.token === token).map((fee) => fee.amount)]);
  return [{ type, token, amount: total, wallet: from }, ...fees.filter((fee) => fee.token !== token)];
}

function lendingMovements({ operation, token, amount, interestAmount }: Extract<Change, { type: 'borrowLend' }>) {
  const isIntoSpot = operation === 'withdraw' || operation === 'borrow';
  const interest: Movement =
    operation === 'borrow' || operation === 'repay'
      ? { type: 'fee', token, amount: -interestAmount, wallet: 'lending' }
      : other(token, interestAmount, 'lending');
  return [...between('spot', 'lending', token, isIntoSpot ? -amount : amount), interest];
}

/** The movements of one row of the venue's ledger, as the address `user` sees them. Some may be of nothing. */
export function movementsOf(change: Change, user: string): Movement[] {
  switch (change.type) {
    case 'deposit':
      return [{ type: 'deposit', token: USDC, amount: change.usdc, wallet: PERPS }];
    case 'withdraw':
      // `usdc` is what arrived, after the fee.
      return [{ type: 'withdrawal', token: USDC, amount: -sum([change.usdc, change.fee]), wallet: PERPS }];
    case 'send':
    case 'spotTransfer':
      return paymentMovements(change, user);
    case 'internalTransfer':
    case 'subAccountTransfer': {
      const terms = { token: USDC, feeToken: USDC, nativeTokenFee: 0, sourceDex: MAIN_DEX, destinationDex: MAIN_DEX };
      return paymentMovements({ ...change, ...terms, amount: change.usdc }, user);
    }
    case 'accountClassTransfer':
      return between('spot', PERPS, USDC, change.toPerp ? change.usdc : -change.usdc);
    case 'cStakingTransfer':
      return between('spot', 'staking', change.token, change.isDeposit ? change.amount : -change.amount);
    case 'vaultCreate':
    case 'vaultDeposit':
      return [...between(PERPS, 'vaults', USDC, change.usdc), other(USDC, -change.fee, PERPS)];
    case 'vaultWithdraw':
      return between('vaults', PERPS, USDC, change.netWithdrawnUsd);
    case 'activateDexAbstraction':
      return between(walletOf(change.dex), change.token === USDC ? PERPS : 'spot', change.token, change.amount);
    case 'borrowLend':
      return lendingMovements(change);
    case 'vaultDistribution':
    case 'vaultLeaderCommission':
      return [other(USDC, change.usdc, PERPS)];
    case 'deployGasAuction':
      return [other(change.token, -change.amount, 'spot')];
    case 'rewardsClaim':
    case 'spotGenesis':
    case 'unknown':
      return [other(change.token ?? USDC, change.amount ?? 0, null)];
    case 'liquidation':
      // Its loss is in the fills.
      return [];
  }
}
