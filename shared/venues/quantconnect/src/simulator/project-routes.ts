// Like the real replies, these hold fields that must never reach a result. Each such value starts with "private".
import { DEMO_COMPILE, DEMO_ORGANIZATION, DEMO_PROJECT } from './ids.ts';
import { Refusal, type Routes } from './protocol.ts';

const collaborators = [
  {
    uid: 400123,
    name: 'Demo owner',
    email: 'private@example.com',
    bio: 'private bio',
    permission: 'write',
    liveControl: true,
    owner: true,
  },
  {
    uid: 400456,
    name: 'Demo reader',
    email: 'private2@example.com',
    permission: 'read',
    liveControl: 'false',
    owner: false,
  },
];

const project = {
  projectId: DEMO_PROJECT,
  organizationId: DEMO_ORGANIZATION,
  name: 'Swing Rotation',
  description: 'Buys five large US names in turn and sells into strength.',
  language: 'Py',
  created: '2026-01-02 10:00:00',
  modified: '2026-01-08 17:44:10',
  leanVersionId: 17420,
  parameters: [
    { key: 'take_profit_percent', value: '2' },
    { key: 'data_api_key', value: 'private-4f9a1c77' },
  ],
  collaborators,
  channelId: 'private-channel',
  encryptionKey: { id: 'private-key-id', name: 'private key' },
  liveForm: { brokerageData: { authentication: { 'ib-password': 'private-password' } } },
};

const files = [
  {
    name: 'main.py',
    modified: '2026-01-08 17:44:10',
    isLibrary: false,
    content: `from AlgorithmImports import *

DATA_API_KEY = "private-4f9a1c77"

class SwingRotation(QCAlgorithm):
    def initialize(self):
        self.set_start_date(2022, 1, 3)
        self.take_profit = self.get_parameter("take_profit_percent", 2) / 100
        for ticker in ["SPY", "QQQ", "AAPL", "MSFT", "IBM"]:
            self.add_equity(ticker, Resolution.MINUTE)
`,
  },
  { name: 'notes.md', modified: '2026-01-03 08:15:00', isLibrary: false, content: 'Try a wider take profit.\n' },
];

const node = (id: string, sku: string, cpu: number, ram: number, busy: boolean) => ({
  id,
  name: `${sku} node`,
  sku,
  cpu,
  ram,
  busy,
  active: true,
  host: 'private-host',
  usedBy: 'private user',
});

const model = {
  key: 'models/weights.json',
  size: 18_204,
  mime: 'application/json',
  modified: '2026-01-04 12:00:00',
  folder: false,
};

export const projectRoutes: Routes = {
  authenticate: () => ({}),
  'account/read': () => ({
    organizationId: DEMO_ORGANIZATION,
    creditBalance: 42.5,
    card: { brand: 'private', last4: 4242 },
  }),
  'projects/read': () => ({ projects: [project], versions: [] }),
  'projects/collaboration/read': () => ({ collaborators }),
  'projects/nodes/read': () => ({
    nodes: { backtest: [node('BN-1', 'B2-8', 2, 8, true)], research: [], live: [node('LN-1', 'L1-1', 1, 1, true)] },
    autoSelectNode: true,
  }),
  'files/read': ({ name }) => {
    const found = files.filter((file) => name === undefined || file.name === name);
    if (found.length === 0) throw new Refusal('File not found.');
    return { files: found };
  },
  'compile/read': ({ compileId }) => {
    if (compileId !== DEMO_COMPILE) throw new Refusal('Compile job not found.');
    return { state: 'BuildSuccess', logs: ['Build request successful for project Swing Rotation.'] };
  },
  'object/list': ({ path }) => ({
    objects: path
      ? [model].filter(({ key }) => key.startsWith(String(path).replace(/^\//, '')))
      : [{ key: 'models', folder: true }],
    page: 1,
    totalPages: 1,
    objectStorageUsed: model.size,
  }),
  'object/properties': ({ key }) => {
    if (key !== model.key) throw new Refusal('Object not found.');
    return {
      metadata: {
        ...model,
        md5: '0f343b0931126a20f133d67c2b018a3b',
        created: '2026-01-04 12:00:00',
        preview: 'private preview',
      },
    };
  },
  'lean/versions/read': () => ({
    versions: [
      {
        id: 17419,
        name: 'master v17419',
        created: '2026-01-06 21:10:00',
        description: 'Simulated build',
        ref: 'master',
      },
      {
        id: 17420,
        name: 'master v17420',
        created: '2026-01-07 19:02:00',
        description: 'Simulated build',
        ref: 'master',
      },
    ],
  }),
};
