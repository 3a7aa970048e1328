import type { App } from '../app.ts';
import { catalogueOf } from '../catalogue.ts';
import { LOCAL_CALLER } from '../policy/enforcer.ts';
import { toTable } from '../table.ts';
import { formatTable } from './print.ts';
import { print } from './stdout.ts';

export async function run(app: App): Promise<number> {
  const catalogue = catalogueOf(app.manifest.name, app.visibleTools(LOCAL_CALLER));
  const table = toTable(catalogue.tools.map(({ name, risk, title }) => ({ name, risk, title })));
  print(app.options.json ? JSON.stringify(catalogue, null, 2) : formatTable(table).join('\n'));
  return 0;
}
