import { nameField } from '@marketglass/toolkit/fields';
import { barePageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { z } from 'zod';
import { projects } from '../../adapter/endpoints/projects.ts';
import { statusWord } from '../../adapter/reply-parts.ts';
import { DEMO_COMPILE, PROJECT_EXAMPLE } from '../../demo/ids.ts';
import { noting } from '../../lean/backtest.ts';
import { project } from '../support/arguments.ts';
import { readTool } from '../support/read-tool.ts';
import { tablePage, text } from '../support/tables.ts';

export const readCompile = readTool({
  name: 'read_compile',
  title: 'Compile state',
  description: "A compile job's state and messages.",
  routes: [projects.compile],
  input: z.object({ ...project, compile_id: nameField, ...barePageInput }),
  output: z.object({ state: text, logs: tableSchema, ...pageOutput }),
  example: { ...PROJECT_EXAMPLE, compile_id: DEMO_COMPILE },
  async run(args, { venue }) {
    const { data, asOf } = await venue.read(projects.compile, {
      projectId: args.project_id,
      compileId: args.compile_id,
    });
    const toRow = (line: string) => ({ text: line });
    const caveats = !data.logs && noting('QuantConnect sent no messages for this job.');
    return {
      state: statusWord(data.state),
      ...tablePage('logs', args, { items: data.logs ?? [], toRow, asOf, caveats }),
    };
  },
});
