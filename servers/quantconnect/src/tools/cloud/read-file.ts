import { hash } from 'node:crypto';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { nameField } from '@marketglass/toolkit/fields';
import { barePageInput, PAGE_CHARACTERS, pageOutput, readCursor, writeCursor } from '@marketglass/toolkit/paging';
import { tableSchema, toTable } from '@marketglass/toolkit/table';
import { incomplete, type ProjectFile, routes } from '@marketglass/venue-quantconnect';
import { PROJECT_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { pathField, project } from '../support/arguments.ts';
import { readTool } from '../support/read-tool.ts';
import { resultFooter, tablePage } from '../support/tables.ts';

const TEXT_PAGE = 20_000;
/** Where the next page starts, and the text that it was counted in. */
const placeSchema = z.tuple([z.int().min(0), z.string()]);

const countLines = (text: string) => text.split('\n').length - Number(text === '' || text.endsWith('\n'));

function fileRow({ name, content, modified, isLibrary }: ProjectFile) {
  return { name, lines: content === null ? null : countLines(content), modified_at: modified, is_library: isLibrary };
}

/** Ends at a line where it can. Escapes in JSON may take six characters for one. */
function pageOf(text: string, start: number): string {
  let page = text.slice(start, start + TEXT_PAGE);
  while (JSON.stringify(page).length > PAGE_CHARACTERS) page = page.slice(0, page.length / 2);
  if (start + page.length >= text.length) return page;
  return page.slice(0, page.lastIndexOf('\n') + 1) || page.replace(/[\ud800-\udbff]$/, '');
}

function contentPage(
  file: ProjectFile,
  { limit, cursor }: { limit: number | undefined; cursor: string | undefined },
  asOf: number,
) {
  const text = file.content ?? '';
  const version = hash('sha256', text).slice(0, 8);
  const [start, countedIn] = readCursor(cursor, placeSchema) ?? [0, version];
  if (countedIn !== version)
    throw invalidInput('The file has changed since the last page. Read it again without cursor.');
  const content = pageOf(text, start)
    .split(/(?<=\n)/, limit)
    .join('');
  const end = start + content.length;
  return {
    files: toTable([fileRow(file)]),
    content,
    first_line: text.slice(0, start).split('\n').length,
    total: 1,
    next_cursor: end < text.length ? writeCursor([end, version]) : undefined,
    ...resultFooter(asOf, file.content === null && incomplete('QuantConnect sent no content for this file.')),
  };
}

export const readFile = readTool({
  name: 'read_file',
  title: 'Project file',
  description: "A project file's text, paged. Without name, lists the files.",
  routes: routes.files,
  input: z.object({
    ...project,
    name: pathField.optional(),
    ...barePageInput,
    limit: barePageInput.limit.unwrap().optional().describe('Files, or lines'),
    code_source_id: nameField.optional(),
  }),
  unadvertised: ['code_source_id'],
  output: z.object({
    files: tableSchema,
    content: z.string().optional(),
    first_line: z.number().optional(),
    ...pageOutput,
  }),
  example: { ...PROJECT_EXAMPLE, name: 'main.py' },
  async run({ project_id, name, code_source_id, limit, cursor }, { venue }) {
    const { data, asOf } = await venue.files(project_id, name, code_source_id);
    if (name === undefined) {
      return tablePage(
        'files',
        { limit: barePageInput.limit.parse(limit), cursor },
        {
          items: data.files,
          toRow: fileRow,
          positionOf: (file) => [0, file.name],
          asOf,
        },
      );
    }
    const unrooted = (path: string) => path.replace(/^\//, '');
    const file = data.files.find((found) => unrooted(found.name) === unrooted(name));
    if (!file)
      throw new CodedError('not_found', `The project has no file ${quote(name)}. Leave out name to list them.`);
    return contentPage(file, { limit, cursor }, asOf);
  },
});
