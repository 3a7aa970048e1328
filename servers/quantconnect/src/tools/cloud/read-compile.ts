import { nameField } from '@marketglass/toolkit/fields';
import { barePageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { incomplete, routes, statusWord } from '@marketglass/venue-quantconnect';
import { DEMO_COMPILE, PROJECT_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { project } from '../support/arguments.ts';
import { readTool } from '../support/read-tool.ts';
import { tablePage, text } from '../support/tables.ts';

export const readCompile = readTool({
  name: 'read_compile',
  title: 'Compile state',
  description: "A compile job's state and messages.",
  routes: routes.compileJob,
  input: z.object({ ...project, compile_id: nameField, ...barePageInput }),
  output: z.object({ state: text, logs: tableSchema, ...pageOutput }),
  example: { ...PROJECT_EXAMPLE, compile_id: DEMO_COMPILE },
  async run(args, { venue }) {
    const { data, asOf } = await venue.compileJob(args.project_id, args.compile_id);
    const toRow = (line: string) => ({ text: line });
    const completeness = !data.logs && incomplete('QuantConnect sent no messages for this job.');
    return {
      state: statusWord(data.state),
      ...tablePage('logs', args, { items: data.logs ?? [], toRow, asOf, completeness }),
    };
  },
});
