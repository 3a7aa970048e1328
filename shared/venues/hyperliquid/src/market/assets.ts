import { CodedError } from '@marketglass/core/errors';
import { perpetuals, spot, VENUE } from '../api.ts';
import type { InfoClient } from '../client.ts';
import { dexParams, lotOf, MAIN_DEX, USDC } from './names.ts';

/** The spot tokens that are known to be a coin with a usual code. Those that start with U are bridged one for one. */
const USUAL_CODES = new Map([
  ...[USDC, 'HYPE', 'PURR'].map((token) => [token, token] as const),
  ...['BTC', 'ETH', 'SOL', 'PUMP', 'BONK', 'XPL'].map((coin) => [`U${coin}`, coin] as const),
  ['UFART', 'FARTCOIN'],
]);

/** Gives a spot token's asset code. */
export type AssetNamer = (token: string) => string;

/**
 * Spot tokens' names are auctioned, so the token TRUMP is not the coin that the perpetual TRUMP follows. Such a token
 * is called TRUMP.SPOT, so that neither is priced as the other. `tokens` are those that will be named.
 */
export async function readAssetNames(client: InfoClient, tokens: readonly string[]): Promise<AssetNamer> {
  const areAllKnown = tokens.every((token) => USUAL_CODES.has(token));
  const listed = areAllKnown ? [] : (await client.readTerms(perpetuals)).data.universe;
  const coins = new Set([...USUAL_CODES.values(), ...listed.map(({ name }) => lotOf(name)?.asset ?? name)]);
  return (token) => USUAL_CODES.get(token) ?? (coins.has(token) ? `${token}.SPOT` : token);
}

export async function readAssetAt(client: InfoClient, index: number | undefined): Promise<string> {
  if (index === 0) return USDC;
  const token = (await client.readTerms(spot)).data.tokens.find((listed) => listed.index === index);
  if (!token) throw new CodedError('bad_reply', `${VENUE} lists no token with the number ${index}. Try again later.`);
  return (await readAssetNames(client, [token.name]))(token.name);
}

/** The asset in which a dex counts margin, profit and funding. */
export async function readCollateral(client: InfoClient, dex: string): Promise<string> {
  if (dex === MAIN_DEX) return USDC;
  const { data } = await client.readTerms(perpetuals, dexParams(dex));
  return readAssetAt(client, data.collateralToken);
}
