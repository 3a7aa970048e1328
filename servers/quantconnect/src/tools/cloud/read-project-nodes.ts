import { barePageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { incomplete, routes } from '@marketglass/venue-quantconnect';
import { PROJECT_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { project } from '../support/arguments.ts';
import { readTool } from '../support/read-tool.ts';
import { tablePage } from '../support/tables.ts';

export const readProjectNodes = readTool({
  name: 'read_project_nodes',
  title: 'Nodes',
  description: 'The machines that a project can run on.',
  routes: routes.nodes,
  input: z.object({ ...project, ...barePageInput }),
  output: z.object({ nodes: tableSchema, auto_select: z.boolean().nullable(), ...pageOutput }),
  example: PROJECT_EXAMPLE,
  async run(args, { venue }) {
    const { data, asOf } = await venue.nodes(args.project_id);
    const items = Object.entries(data.nodes).flatMap(([kind, nodes = []]) => nodes.map((node) => ({ kind, ...node })));
    const unsent = ['backtest', 'research', 'live'].filter((kind) => !(kind in data.nodes));
    const completeness = unsent.length > 0 && incomplete(`QuantConnect sent no list of ${unsent.join(' or ')} nodes.`);
    return {
      ...tablePage('nodes', args, { items, toRow: (node) => node, asOf, completeness }),
      auto_select: data.autoSelectNode,
    };
  },
});
