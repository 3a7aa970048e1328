import { ProtocolError, ProtocolErrorCode, type Server } from '@modelcontextprotocol/server';
import type { Prompt } from '../server.ts';

function fill(prompt: Prompt, given: Record<string, string>): string {
  return prompt.text.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = given[name] || prompt.arguments.find((argument) => argument.name === name)?.default;
    if (value === undefined) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `${name} is required.`);
    return value;
  });
}

export function servePrompts(server: Server, prompts: readonly Prompt[]): void {
  server.setRequestHandler('prompts/list', () => ({
    prompts: prompts.map((prompt) => ({
      name: prompt.name,
      description: prompt.description,
      arguments: prompt.arguments.map(({ default: preset, ...rest }) => ({ ...rest, required: preset === undefined })),
    })),
  }));
  server.setRequestHandler('prompts/get', ({ params }) => {
    const prompt = prompts.find(({ name }) => name === params.name);
    if (!prompt)
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown prompt: ${params.name.slice(0, 80)}`);
    const text = fill(prompt, params.arguments ?? {});
    return { description: prompt.description, messages: [{ role: 'user', content: { type: 'text', text } }] };
  });
}
