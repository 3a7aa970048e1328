import { unescape as unescapeUrlPart } from 'node:querystring';
import { isRecord } from '@marketglass/core/collections';
import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  ResourceNotFoundError,
  type Server,
  type ServerContext,
  UriTemplate,
} from '@modelcontextprotocol/server';
import type { App, Call } from '../app.ts';
import { CATALOGUE_RESOURCE, catalogueOf } from '../catalogue.ts';
import type { Caller } from '../policy/enforcer.ts';
import { ERROR_META_KEY, textOf } from '../result.ts';
import { unpaged } from './lists.ts';
import { PAGE_RESOURCE, readPage, showsPages } from './pages.ts';

const JSON_TYPE = 'application/json';

/** Failures which mean that the address names nothing that this caller can read. */
const NO_SUCH_RESOURCE: unknown[] = ['not_found', 'invalid_input', 'not_configured', 'policy_denied'];

function readFailure(uri: string, result: CallToolResult): ProtocolError {
  const failure = result._meta?.[ERROR_META_KEY];
  const isMissing = isRecord(failure) && NO_SUCH_RESOURCE.includes(failure.code);
  const code = isMissing ? ProtocolErrorCode.InvalidParams : ProtocolErrorCode.InternalError;
  return new ProtocolError(code, textOf(result), { uri, ...result._meta });
}

export function serveResources(server: Server, app: App, caller: Caller, callOf: (context: ServerContext) => Call) {
  const visible = (templates: boolean) =>
    app.manifest.resources
      .filter(({ uri }) => UriTemplate.isTemplate(uri) === templates)
      .filter(({ tool }) => app.visibleTools(caller).some(({ name }) => name === tool));
  // Any other client might hand the page's code to the model.
  const pages = (context: ServerContext) =>
    showsPages(server, context) && app.visibleTools(caller).some(({ drawsWith }) => drawsWith) ? [PAGE_RESOURCE] : [];

  server.setRequestHandler(
    'resources/list',
    unpaged((context) => ({
      resources: [{ ...CATALOGUE_RESOURCE, mimeType: JSON_TYPE }, ...visible(false), ...pages(context)].map(
        ({ uri, name, description, mimeType }) => ({
          uri,
          name,
          description,
          mimeType: mimeType ?? JSON_TYPE,
        }),
      ),
    })),
  );
  server.setRequestHandler(
    'resources/templates/list',
    unpaged(() => ({
      resourceTemplates: visible(true).map(({ uri, name, description }) => ({
        uriTemplate: uri,
        name,
        description,
        mimeType: JSON_TYPE,
      })),
    })),
  );
  server.setRequestHandler('resources/read', async ({ params: { uri } }, context) => {
    if (uri === PAGE_RESOURCE.uri) return readPage();
    if (uri === CATALOGUE_RESOURCE.uri) {
      const text = JSON.stringify(catalogueOf(app.manifest.name, app.visibleTools(caller)));
      return { contents: [{ uri, mimeType: JSON_TYPE, text }] };
    }
    for (const resource of app.manifest.resources) {
      const parts = new UriTemplate(resource.uri).match(uri);
      const tool = app.manifest.tools.find(({ name }) => name === resource.tool);
      if (!parts || !tool) continue;
      const { mimeType = JSON_TYPE } = resource;
      // A built manifest is plain data, so a fixed text comes from the server's code.
      const { definition } = await (await app.load()).whole();
      const text = await definition.resources?.find((own) => own.uri === uri)?.loadText?.();
      if (text !== undefined) return { contents: [{ uri, mimeType, text: app.renameHints(text) }] };
      const args = Object.entries(parts).map(([name, value]) => [name, unescapeUrlPart(String(value))]);
      const result = await app.callTool(tool, Object.fromEntries(args), callOf(context));
      if (result.isError) throw readFailure(uri, result);
      return { contents: [{ uri, mimeType, text: textOf(result) }] };
    }
    throw new ResourceNotFoundError(uri);
  });
}
