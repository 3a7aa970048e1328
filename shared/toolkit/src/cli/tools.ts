import type { App } from '../app.ts';
import { LOCAL_CALLER } from '../policy/enforcer.ts';
import { toTable } from '../table.ts';
import { formatTable, print } from './print.ts';

export async function run(app: App): Promise<number> {
  const tools = app.visibleTools(LOCAL_CALLER).map(({ name, risk, title }) => ({ name, risk, title }));
  print(
    app.options.json ? JSON.stringify({ server: app.manifest.name, tools }) : formatTable(toTable(tools)).join('\n'),
  );
  return 0;
}
