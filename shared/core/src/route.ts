/** One entry of an allow-list. */
export interface Route {
  /** The id of the API whose base URL `path` is relative to. */
  api: string;
  method: 'GET' | 'POST';
  /** Starts with a slash. `{name}` stands for one path segment. */
  path: string;
}

export function routeId({ api, method, path }: Route): string {
  return `${api} ${method} ${path}`;
}
