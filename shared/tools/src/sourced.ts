import type { Market } from '@marketglass/markets/model/market';
import type { Row } from '@marketglass/toolkit/table';
import type { ListingLayout } from './listing.ts';

/** A row of a table that several accounts or exchanges share. */
export interface Sourced<Item> {
  /** The name of its account or exchange. */
  source: string;
  item: Item;
  listed: Market | undefined;
}

type SourceColumn = 'account' | 'exchange';

/** Puts the source first, and `base` and `quote` after `symbol`, so that venues' spellings can be compared. */
export function sourcedRow(column: SourceColumn, { source, listed }: Omit<Sourced<unknown>, 'item'>, row: Row): Row {
  const cells = Object.entries(row).filter(([name]) => name !== column);
  const split = cells.findIndex(([name]) => name === 'symbol') + 1;
  const coins = split > 0 ? Object.entries({ base: listed?.base, quote: listed?.quote }) : [];
  return { [column]: source, ...Object.fromEntries([...cells.slice(0, split), ...coins, ...cells.slice(split)]) };
}

/** One venue's layout, for the rows of several sources. */
export function sourcedLayout<Item>(column: SourceColumn, layout: ListingLayout<Item>): ListingLayout<Sourced<Item>> {
  return {
    toRow: (row) => sourcedRow(column, row, layout.toRow(row.item)),
    positionOf({ source, item }) {
      const [rank, id] = layout.positionOf(item);
      return [rank, `${source} ${id}`];
    },
  };
}
