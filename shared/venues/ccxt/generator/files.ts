import { FUTURES_CLASS } from '../src/quirks.ts';
import type { ExchangeSpec, Offer } from '../src/spec.ts';
import { candidateIds, specOf } from './allow-list.ts';
import { type Evidence, evidenceOf } from './evidence.ts';

/** A market list alone, or one reply read for a made-up market, shows too little. */
const MIN_KINDS_PARSED = 2;
const NOTICE = '// Written by `npm run generate -w shared/venues/ccxt`; do not edit.';
const COLUMNS: Record<Offer, string> = {
  markets: 'Markets',
  tickers: 'Tickers',
  orderBook: 'Book',
  trades: 'Trades',
  candles: 'Candles',
  fundingRates: 'Funding',
  fundingHistory: 'Past funding',
  openInterest: 'Open interest',
};

export type Finding = ExchangeSpec & Evidence;

export async function examineExchanges(): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const spec of candidateIds().map(specOf)) findings.push({ ...spec, ...(await evidenceOf(spec)) });
  return findings;
}

export const isOffered = ({ parsed }: Finding) => parsed.length >= MIN_KINDS_PARSED;

/** The generated files, by their paths in the package. */
export function sourceFilesOf(offered: readonly Finding[]): Record<string, string> {
  const allowList = Object.fromEntries(offered.map(({ id, name, offers, routes }) => [id, { name, offers, routes }]));
  const loaders = offered.map(({ id }) => `  ${id}: async () => (await import('./classes/${id}.ts')).${id},\n`);
  const reason =
    '/** Each class has a module to itself, so that the bundle loads only the exchange that is asked for. */';
  return {
    'src/allow-list.json': `${JSON.stringify(allowList, null, 2)}\n`,
    'src/class-loaders.ts': `${NOTICE}\n\n${reason}\nexport const CLASS_LOADERS = {\n${loaders.join('')}};\n`,
    ...Object.fromEntries(offered.map(({ id }) => [`src/classes/${id}.ts`, `export { ${id} } from 'ccxt';\n`])),
  };
}

function rowOf({ id, offers, parsed }: Finding): string[] {
  const parent = Object.keys(FUTURES_CLASS).find((key) => FUTURES_CLASS[key] === id);
  const cellOf = (offer: Offer) => (parsed.includes(offer) ? 'parsed' : offers.includes(offer) ? 'unconfirmed' : '');
  return [parent ? `\`${parent}\`, its futures` : `\`${id}\``, ...(Object.keys(COLUMNS) as Offer[]).map(cellOf)];
}

/** The manual's page with its generated part, which follows the marker, written afresh. */
export function withEvidence(page: string, findings: readonly Finding[]): string {
  const offered = findings.filter(isOffered);
  const exchanges = offered.filter(({ id }) => !Object.values(FUTURES_CLASS).includes(id));
  const withMarkets = exchanges.filter(({ parsed }) => parsed.includes('markets'));
  const refused = findings.filter((finding) => !isOffered(finding)).map(({ id }) => `\`${id}\``);
  const head = ['Exchange', ...Object.values(COLUMNS)];
  const table = [head, head.map(() => '---'), ...offered.map(rowOf)].map((cells) => `| ${cells.join(' | ')} |`);
  const text = [
    `${exchanges.length} exchanges are offered. For ${withMarkets.length} of them, the market list is among the replies that parsed.`,
    table.join('\n'),
    `Not offered, since too few of their replies are recorded or parse: ${refused.join(', ')}.`,
  ];
  return page.replace(/(<!-- generated -->\n)[\s\S]*/, (_, marker) => `${marker}\n${text.join('\n\n')}\n`);
}
