import { ProtocolError, ProtocolErrorCode, type Server } from '@modelcontextprotocol/server';
import type { App } from '../app.ts';
import type { Caller } from '../policy/enforcer.ts';
import type { Prompt } from '../server.ts';
import { namesIn } from '../tool-names.ts';
import { unpaged } from './lists.ts';

function fill(prompt: Prompt, given: Record<string, string>): string {
  return prompt.text.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = given[name] || prompt.arguments.find((argument) => argument.name === name)?.default;
    if (value === undefined) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `${name} is required.`);
    return value;
  });
}

/** A prompt is listed only to a caller who may use every tool that it names. */
export function servePrompts(server: Server, app: App, caller: Caller): void {
  const { prompts, tools } = app.manifest;
  const isHidden = (name: string) => tools.some((tool) => tool.name === name && !app.enforcer.shows(tool, caller));
  server.setRequestHandler(
    'prompts/list',
    unpaged(() => ({
      prompts: prompts
        .filter(({ text }) => !namesIn(text).some(isHidden))
        .map((prompt) => ({
          name: prompt.name,
          description: prompt.description,
          arguments: prompt.arguments.map(({ default: preset, ...rest }) => ({
            ...rest,
            required: preset === undefined,
          })),
        })),
    })),
  );
  server.setRequestHandler('prompts/get', ({ params }) => {
    const prompt = prompts.find(({ name }) => name === params.name);
    if (!prompt)
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown prompt: ${params.name.slice(0, 80)}`);
    const text = fill(prompt, params.arguments ?? {});
    return { description: prompt.description, messages: [{ role: 'user', content: { type: 'text', text } }] };
  });
}
