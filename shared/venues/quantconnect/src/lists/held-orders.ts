import { currentScope } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import type { Block, RowList } from '@marketglass/markets/paging/by-offset';
import { ordersHaveBlanks } from '../blanks.ts';
import type { LeanOrder } from '../lean/order.ts';
import { heldBy } from '../memory/held.ts';
import { sizeOfOrders } from '../memory/sizes.ts';

interface HeldOrders {
  blocks: Map<number, Block<LeanOrder>>;
  bytes: number;
}

/**
 * Holds a finished backtest's orders as one entry. The store keeps each block apart, and may evict the first while the
 * last arrive, so that a question asked again would never get further. `mustFit` refuses what is too large to hold.
 */
export function holdingOrders(list: RowList<LeanOrder>, key: string, runtime: Runtime, mustFit: boolean) {
  const held = heldBy(runtime);
  async function block(start: number): Promise<Block<LeanOrder>> {
    const known = held.get<HeldOrders>(key)?.blocks.get(start);
    if (known) {
      currentScope().usage.cacheHits++;
      return known;
    }
    const read = await list.block(start);
    const kept = held.get<HeldOrders>(key) ?? { blocks: new Map(), bytes: 0 };
    // The store decides whether a last block can be trusted.
    if (read.isLast || ordersHaveBlanks(read.rows) || kept.blocks.has(start)) return read;
    const bytes = kept.bytes + sizeOfOrders(read.rows);
    if (bytes < held.maxBytes) held.set(key, { blocks: kept.blocks.set(start, read), bytes }, bytes);
    else if (mustFit) {
      const size = `The backtest's orders and fills take over ${Math.floor(held.maxBytes / 1e6)} MB of memory`;
      throw new CodedError('limit_exceeded', `${size}. Download its result and pass path.`);
    }
    return read;
  }
  return { ...list, block };
}
