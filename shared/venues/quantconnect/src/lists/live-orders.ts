// QuantConnect serves a project's live orders as one list, deployment after deployment, and ignores `algorithmId`.
// One deployment's orders are a stretch of that list, whose two ends are found by bisection.
import { CodedError } from '@marketglass/core/errors';
import { badReply } from '@marketglass/gate/reply';
import { type Block, memoizeBlocks, type ReportProgress, type RowList } from '@marketglass/markets/paging/by-offset';
import type { QuantConnectClient } from '../client.ts';
import { type Deployments, findDeployment, type LiveIds } from '../deployments.ts';
import { live } from '../endpoints/live.ts';
import type { LeanOrder } from '../lean/order.ts';
import { onceInCall } from '../memory/input-limit.ts';
import { type PagedQuery, pagedList } from './paged-list.ts';

const WIDTH = 100;

function projectOrders(client: QuantConnectClient, projectId: number, report: ReportProgress): RowList<LeanOrder> {
  const orders: PagedQuery<LeanOrder> = {
    noun: 'orders',
    width: WIDTH,
    endpoint: live.orders,
    params: { projectId },
    isFinal: false,
    doubtsEmpty: true,
    // Each deployment numbers its orders from 1, and may take over an earlier one's open orders.
    idOf: ({ algorithmId, id, createdAt }) => `${algorithmId} ${id} ${createdAt}`,
  };
  return memoizeBlocks(pagedList(client, orders, report));
}

/** For each of these neighbouring orders, the index of its deployment in the project's list of them. */
function placesOf(orders: LeanOrder[], { all }: Deployments): number[] {
  let previous = -1;
  return orders.map(({ algorithmId, createdAt, id }) => {
    const runningThen = all.findLastIndex(({ launchedAt }) => launchedAt <= createdAt);
    if (algorithmId === null) {
      // Only events name a deployment. An order taken over from the broker may have none, and be older than its own.
      previous = Math.max(runningThen, id === 1 ? Math.floor(previous) + 1 : previous);
    } else {
      const listed = all.findIndex((deployment) => deployment.id === algorithmId);
      // A deployment that QuantConnect does not list stands between two that it does.
      previous = listed >= 0 ? listed : runningThen + 0.5;
    }
    return previous;
  });
}

async function wholeBlock(list: RowList<LeanOrder>, start: number): Promise<Block<LeanOrder>> {
  const block = await list.block(start);
  if (!block.isLast || (block.total ?? 0) <= start + block.rows.length) return block;
  const problem = "QuantConnect did not send all of the project's orders, so its deployments cannot be told apart.";
  throw new CodedError('not_ready', `${problem} Ask again later.`);
}

/** The first row whose deployment's place passes `isReached`, or the list's length if there is none. */
async function firstRowWhere(
  list: RowList<LeanOrder>,
  deployments: Deployments,
  isReached: (place: number) => boolean,
): Promise<number> {
  const { total } = await list.block(0);
  let low = 0;
  let high = total === null ? Infinity : Math.floor(Math.max(0, total - 1) / WIDTH);
  for (;;) {
    // While the list's length is unknown, the steps double.
    const middle = high === Infinity ? 2 * low : Math.floor((low + high) / 2);
    const { rows, isLast } = await wholeBlock(list, middle * WIDTH);
    const found = placesOf(rows, deployments).findIndex(isReached);
    if (low === high) return middle * WIDTH + (found >= 0 ? found : rows.length);
    if (found >= 0 || isLast) high = middle;
    else low = middle + 1;
  }
}

async function deploymentOrders(
  client: QuantConnectClient,
  projectId: number,
  id: string,
  report: ReportProgress,
): Promise<RowList<LeanOrder>> {
  const deployments = await findDeployment(client, projectId, id);
  const list = projectOrders(client, projectId, report);
  if ((await list.block(0)).rows.length === 0) return list;
  const from = await firstRowWhere(list, deployments, (place) => place >= deployments.place);
  const to = await firstRowWhere(list, deployments, (place) => place > deployments.place);

  const isMisplaced = ({ algorithmId }: LeanOrder, row: number) =>
    algorithmId !== null && (algorithmId === id) !== (row >= from && row < to);

  async function block(start: number): Promise<Block<LeanOrder>> {
    const first = Math.min(from + start, to);
    const end = Math.min(first + WIDTH, to);
    const rows: LeanOrder[] = [];
    let asOf = Date.now();
    for (let at = first - (first % WIDTH); at < end; at += WIDTH) {
      const part = await wholeBlock(list, at);
      if (part.rows.some((order, offset) => isMisplaced(order, at + offset))) {
        throw badReply('QuantConnect', live.orders.path, 'does not list the deployments in the order of their launch');
      }
      rows.push(...part.rows.slice(Math.max(0, first - at), end - at));
      asOf = Math.min(asOf, part.asOf);
    }
    return { rows, total: to - from, isLast: end === to || rows.length < WIDTH, asOf };
  }
  return { ...list, block };
}

export function liveOrders(
  client: QuantConnectClient,
  { projectId, deployId }: LiveIds,
  report: ReportProgress,
): Promise<RowList<LeanOrder>> {
  return onceInCall(`live ${projectId} ${deployId}`, async () =>
    deployId ? deploymentOrders(client, projectId, deployId, report) : projectOrders(client, projectId, report),
  );
}
