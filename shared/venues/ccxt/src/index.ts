import { CodedError } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { Venue } from '@marketglass/markets/venue';
import type { PublicAccount } from './account.ts';
import allowList from './allow-list.json' with { type: 'json' };
import { CLASS_LOADERS } from './class-loaders.ts';
import { FUTURES_CLASS } from './quirks.ts';
import { SIMULATION_HEADER } from './simulation-header.ts';
import type { ExchangeSpec, ListedExchange, Offer } from './spec.ts';
import { venueOf } from './venue.ts';

export { loadSimulator as loadCcxtSimulator } from './venue.ts';
export type { Offer, PublicAccount };

const LISTED = allowList as Record<keyof typeof CLASS_LOADERS, ListedExchange>;

const SPECS = new Map<string | undefined, ExchangeSpec>(
  Object.entries(CLASS_LOADERS).map(([id, loadClass]) => [id, { ...LISTED[id as keyof typeof LISTED], id, loadClass }]),
);

const futuresOf = (id: string) => SPECS.get(FUTURES_CLASS[id]);

/** The exchanges whose public data can be read, with what each offers. */
export const publicExchanges: readonly { id: string; name: string; offers: readonly Offer[] }[] = [...SPECS.values()]
  .filter(({ id }) => !Object.values(FUTURES_CLASS).includes(id))
  .map(({ id, name, offers }) => ({ id, name, offers: [...new Set([...offers, ...(futuresOf(id)?.offers ?? [])])] }));

/**
 * The public data of one exchange. Making it loads nothing of ccxt and sends nothing.
 * Pass `own` for an exchange that has a package, so that both use the same addresses and rate limits.
 */
export function publicVenue(id: string, own?: Pick<Venue, 'apis'>): Venue<PublicAccount> {
  const spec = publicExchanges.some((listed) => listed.id === id) && SPECS.get(id);
  if (!spec) throw new CodedError('not_found', `There is no exchange ${quote(id, 40)} with public data.`);
  return venueOf(spec, futuresOf(id), own?.apis);
}

/** Whether a request that reached a simulator was made by ccxt, and so is for `loadCcxtSimulator`'s. */
export const isCcxtRequest = (request: Request) => request.headers.has(SIMULATION_HEADER);
