import { barePageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { routes } from '@marketglass/venue-quantconnect';
import { PROJECT_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { project } from '../support/arguments.ts';
import { readTool } from '../support/read-tool.ts';
import { newestFirst, tablePage } from '../support/tables.ts';

export const listOptimizations = readTool({
  name: 'list_optimizations',
  title: 'Optimizations',
  description: "A project's optimizations, newest first.",
  routes: routes.optimizations,
  input: z.object({ ...project, ...barePageInput }),
  output: z.object({ optimizations: tableSchema, ...pageOutput }),
  example: PROJECT_EXAMPLE,
  async run(args, { venue }) {
    const { items, asOf, ...completeness } = await venue.optimizations(args.project_id);
    return tablePage('optimizations', args, {
      items,
      positionOf: ({ created, optimizationId }) => newestFirst(created, optimizationId),
      toRow: ({ optimizationId, name, status, criterion, created, sharpeRatio }) => ({
        optimization_id: optimizationId,
        name,
        status,
        criterion,
        created_at: created,
        sharpe_ratio: sharpeRatio,
      }),
      asOf,
      completeness,
    });
  },
});
