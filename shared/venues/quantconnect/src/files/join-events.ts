import { basename, dirname } from 'node:path';
import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { quote } from '@marketglass/core/secrets';
import { COMPLETE, type Completeness, incomplete, mergeWarnings } from '../completeness.ts';
import { joinDays } from '../lean/event-orders.ts';
import type { OrderEvent } from '../lean/events.ts';
import { isExercise } from '../lean/fills.ts';
import type { LeanOrder } from '../lean/order.ts';
import { EVENTS_NAME, listFolder, stemOf } from './folder.ts';
import { nameOf, parseLeanFile } from './read-file.ts';
import { type LeanFile, locateLeanFile } from './zipped.ts';

export interface JoinedOrders {
  orders: LeanOrder[];
  completeness: Completeness;
}

/** Finds the event files named after the result, or else the only one in the folder that belongs to no other result. */
export async function eventFilesBeside(result: LeanFile, runtime: Runtime): Promise<LeanFile[]> {
  const { files } = await listFolder(dirname(result.path), runtime);
  const all = files.filter((path) => EVENTS_NAME.test(path) && path !== result.path);
  const named = all.filter((path) => stemOf(path) === stemOf(result.path));
  const present = new Set(files);
  const hasResult = (path: string) =>
    ['.json', '.json.gz'].some((ending) => stemOf(path) + ending !== path && present.has(stemOf(path) + ending));
  const orphans = all.filter((path) => !hasResult(path));
  const chosen = named.length === 0 && orphans.length === 1 ? orphans : named;
  if (chosen.length === 0 && orphans.length > 1) {
    throw invalidInput(
      `Several files could hold them. Name the right one ${quote(`${basename(stemOf(result.path))}-order-events.json`)}.`,
    );
  }
  return Promise.all(chosen.map((path) => locateLeanFile(path, runtime)));
}

/** The orders that some events files tell of. They are not held, since the run that they are joined to is. */
export async function readEventFiles(files: LeanFile[], runtime: Runtime) {
  const days: LeanOrder[][] = [];
  let inputBytes = 0;
  for (const file of files) {
    const { value: contents, inputBytes: bytes } = await parseLeanFile(file, runtime);
    if (contents.kind !== 'events') {
      throw invalidInput(`${nameOf(file)} is not a plain list of order events, as LEAN writes it.`);
    }
    days.push(contents.orders);
    inputBytes += bytes;
  }
  return { told: joinDays(days), inputBytes };
}

/** Every run numbers its orders from 1, so another run's events would join without complaint. */
function contradicts(order: LeanOrder, told: LeanOrder | undefined): boolean {
  if (!told || isExercise(order)) return false;
  const isOtherPrice = ({ quantity, price }: OrderEvent) =>
    order.status === 'filled' && quantity === order.quantity && Math.abs(price - order.price) > 1e-6 * Math.abs(price);
  const isOtherEvent = (event: OrderEvent) => event.securityId !== order.security.id || isOtherPrice(event);
  return told.security.id !== order.security.id || (told.events ?? []).some(isOtherEvent);
}

function isOverfilled(order: LeanOrder): boolean {
  const filled = order.events?.reduce((total, { quantity }) => total + quantity, 0) ?? 0;
  return !isExercise(order) && Math.abs(filled) > Math.abs(order.quantity) * (1 + 1e-9);
}

export function overfillWarning(orders: LeanOrder[]): Completeness {
  const id = orders.find(isOverfilled)?.id;
  return id ? incomplete(`The events fill order ${id} beyond its quantity. Some may be there twice.`) : COMPLETE;
}

/** A result's orders with the fills, fees and messages of the same orders as their events tell them. */
export function withEvents(orders: LeanOrder[], told: LeanOrder[]): JoinedOrders {
  const toldById = new Map(told.map((order) => [order.id, order]));
  const clash = orders.find((order) => contradicts(order, toldById.get(order.id)));
  if (clash) {
    const problem = `The order-events file beside the result is from another run: it disagrees on order ${clash.id}.`;
    return { orders, completeness: incomplete(`${problem} It was left out.`) };
  }
  const withoutEvents = orders.filter((order) => order.status === 'filled' && !toldById.has(order.id)).length;
  const joined = orders.map((order) => {
    const { events = null, algorithmId = null } = toldById.get(order.id) ?? {};
    return order.events ? order : { ...order, events, algorithmId };
  });
  return {
    orders: joined,
    completeness: mergeWarnings(
      withoutEvents > 0 && incomplete(`The order-events file has nothing on ${withoutEvents} filled orders.`),
      overfillWarning(joined),
    ),
  };
}

/** Orders are worth having without their events. */
export async function orWithoutEvents(
  ownOrders: () => LeanOrder[],
  join: Promise<JoinedOrders>,
): Promise<JoinedOrders> {
  const joined = await join.catch(expectedFailure);
  if (!(joined instanceof CodedError)) return joined;
  return {
    orders: ownOrders(),
    completeness: incomplete(`The order events were left out (${joined.code}): ${joined.message}`),
  };
}
