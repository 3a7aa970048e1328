/** What the body of a POST may hold. Where a venue reads and writes on one path, only the body tells them apart. */
export interface BodyRule {
  format: 'json' | 'form';
  /** Fields that must have exactly these values, such as `{ type: 'openOrders' }`. They are part of the route's id. */
  fixed?: Readonly<Record<string, string>>;
  /** The other fields that may be sent. */
  fields: readonly string[];
}

/** One entry of an allow-list. */
export interface Route {
  /** The id of the API whose base URL `path` is relative to. */
  api: string;
  method: 'GET' | 'POST';
  /** Starts with a slash. `{name}` stands for one path segment, or for the rest of one. */
  path: string;
  /** Without a rule, the request may have no body. */
  body?: BodyRule;
  /** The name of a long list that it belongs to. A catalogue shows that name once, in place of the list's routes. */
  set?: string;
}

/** For example `bitget GET /api/v2/public/time`, or `sample POST /info type=openOrders`. */
export function routeId({ api, method, path, body }: Route): string {
  const fixedFields = Object.entries(body?.fixed ?? {}).map(([name, value]) => `${name}=${value}`);
  return [api, method, path, ...fixedFields.sort()].join(' ');
}

/** How a catalogue lists a route. The gate always goes by `routeId`. */
export const routeLabel = (route: Route): string => route.set ?? routeId(route);
