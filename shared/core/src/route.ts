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
  /** Starts with a slash. `{name}` stands for one path segment. */
  path: string;
  /** Without a rule, the request may have no body. */
  body?: BodyRule;
}

/** For example `bitget GET /api/v2/public/time`, or `sample POST /info type=openOrders`. */
export function routeId({ api, method, path, body }: Route): string {
  const fixedFields = Object.entries(body?.fixed ?? {}).map(([name, value]) => `${name}=${value}`);
  return [api, method, path, ...fixedFields.sort()].join(' ');
}
