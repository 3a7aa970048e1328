import type { Listing } from '@marketglass/markets/listing';
import * as api from '../api.ts';
import { noRowsIfAbsent } from '../failures.ts';
import type { Session } from '../session.ts';
import { readById } from './pages.ts';
import type { BotRow } from './replies.ts';

/** Each kind of bot has a list of its own. `type` is its type as an order. */
export const BOTS = {
  spotGrid: { name: 'spot grid bots', type: 'grid_bot', endpoint: api.gridBots, algoOrdType: 'grid' },
  futuresGrid: { name: 'futures grid bots', type: 'grid_bot', endpoint: api.gridBots, algoOrdType: 'contract_grid' },
  spotDca: { name: 'spot DCA bots', type: 'dca_bot', endpoint: api.dcaBots, algoOrdType: 'spot_dca' },
  futuresDca: { name: 'futures DCA bots', type: 'dca_bot', endpoint: api.dcaBots, algoOrdType: 'contract_dca' },
  signal: { name: 'signal bots', type: 'signal_bot', endpoint: api.signalBots, algoOrdType: 'contract' },
  recurring: { name: 'recurring buys', type: 'recurring_buy', endpoint: api.recurringBots, algoOrdType: undefined },
};
export type BotKind = (typeof BOTS)[keyof typeof BOTS];

export function readBots(session: Session, { name, endpoint, algoOrdType }: BotKind): Promise<Listing<BotRow>> {
  return readById(session, { name, endpoint, params: { algoOrdType } }, ({ algoId }) => algoId).catch(noRowsIfAbsent);
}

/** Not every bot states the type of its market, but a contract's name has a third part: SWAP, or its expiry. */
export function instTypeOf(instId: string): string {
  const ending = instId.split('-')[2];
  if (!ending) return 'SPOT';
  return ending === 'SWAP' ? 'SWAP' : 'FUTURES';
}
