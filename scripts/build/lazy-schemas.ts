import type { Plugin } from 'rolldown';
import { type ESTree, Visitor } from 'rolldown/utils';

const SDK_SERVER = /@modelcontextprotocol[\\/]server[\\/]dist[\\/]/;
/** The first builds every schema of the 2025 protocol, and the second files them by method. */
const BUILDER = 'build$1';
const REGISTRY = 'registryMaps';
const ONCE = 'const once = (make, value) => () => (value ??= make());';

type Edit = [start: number, end: number, text: string];

const insert = (at: number, text: string): Edit => [at, at, text];
const visit = (statements: ESTree.Statement[], visitor: ConstructorParameters<typeof Visitor>[0]) =>
  new Visitor(visitor).visit({ type: 'Program', body: statements } as ESTree.Program);

/** Makes each property a getter, which works out its value when it is first read. */
function asGetters({ properties }: ESTree.ObjectExpression, code: string): Edit[] {
  return properties.flatMap((property) => {
    if (property.type !== 'Property' || property.value.type === 'ObjectExpression') return [];
    const { key, value, start, end } = property;
    const name = code.slice(key.start, key.end);
    const quoted = key.type === 'Identifier' ? `'${name}'` : name;
    const opening = `get ${name}() { return Object.defineProperty(this, ${quoted}, { value: `;
    return [[start, value.start, opening], insert(end, ` })[${quoted}]; }`)];
  });
}

/** Each `const name = schema` becomes a function that builds it once, and each use of the name a call. */
function lazyBuilder(statements: ESTree.Statement[], code: string): Edit[] {
  const declarations = statements.flatMap((one) => (one.type === 'VariableDeclaration' ? one.declarations : []));
  const names = new Set(declarations.map(({ id }) => code.slice(id.start, id.end)));
  const notUses = new Set(declarations.map(({ id }) => id.start));
  const edits: Edit[] = [];
  visit(statements, {
    Property: ({ key, shorthand }) => void (shorthand || notUses.add(key.start)),
    Identifier({ name, start, end }) {
      // A shorthand property is visited twice.
      if (names.has(name) && !notUses.has(start)) edits.push(insert(end, '()'));
      notUses.add(start);
    },
  });
  for (const { init } of declarations) if (init) edits.push(insert(init.start, 'once(() => '), insert(init.end, ')'));
  const result = statements.find((one) => one.type === 'ReturnStatement')?.argument;
  return result?.type === 'ObjectExpression' ? [...edits, ...asGetters(result, code)] : edits;
}

function lazyRegistry(statements: ESTree.Statement[], code: string): Edit[] {
  const edits: Edit[] = [];
  visit(statements, { ObjectExpression: (map) => void edits.push(...asGetters(map, code)) });
  return edits;
}

/** At its first message the MCP SDK builds the schemas of every other one too. This has it build each when needed. */
export const lazySchemas: Plugin = {
  name: 'lazy-schemas',
  transform: {
    filter: { id: SDK_SERVER, code: `function ${REGISTRY}()` },
    handler(code) {
      const functions = this.parse(code).body.flatMap((one) => (one.type === 'FunctionDeclaration' ? one : []));
      const bodyOf = (name: string) =>
        functions.find(({ id }) => id?.name === name)?.body?.body ?? this.error(`The SDK no longer has ${name}.`);
      const edits = [...lazyBuilder(bodyOf(BUILDER), code), ...lazyRegistry(bodyOf(REGISTRY), code)];
      const edited = edits
        .sort(([a], [b]) => a - b)
        .reduceRight((text, [start, end, added]) => text.slice(0, start) + added + text.slice(end), code);
      return `${ONCE}\n${edited}`;
    },
  },
};
