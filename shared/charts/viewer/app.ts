// Starts the page inside an MCP Apps client, which hands it the result of the call.
import { App, type McpUiHostContext, type McpUiToolResultNotification } from '@modelcontextprotocol/ext-apps';
import { PAGE_META_KEY } from '../src/page/meta.ts';
import { unpackFigure } from '../src/page/unpack.ts';
import { h } from './dom.ts';
import { Page } from './page.ts';

const page = new Page();
const app = new App({ name: 'marketglass-figure', version: '1' });

async function showResult({ _meta, content = [] }: McpUiToolResultNotification['params']): Promise<void> {
  const packed = _meta?.[PAGE_META_KEY];
  if (typeof packed === 'string') return page.showFigure(await unpackFigure(packed));
  // The server sends the figure only to a client that it knows can show it. A call that drew nothing takes no room.
  const image = content.find((block) => block.type === 'image');
  page.show(image && h('img', { src: `data:image/png;base64,${image.data}`, alt: 'The picture of this result' }));
}

function follow({ theme }: McpUiHostContext = {}): void {
  if (theme) page.setTheme(theme);
}

app.addEventListener('toolresult', showResult);
app.addEventListener('hostcontextchanged', follow);
app.connect().then(() => follow(app.getHostContext()));
