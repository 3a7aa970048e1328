// Runs in the browser. It hosts a page as an MCP Apps client does: in a sandboxed frame, behind the official bridge.
import { AppBridge, PostMessageTransport } from '@modelcontextprotocol/ext-apps/app-bridge';

window.host = async (html, theme) => {
  const frame = document.createElement('iframe');
  frame.setAttribute('sandbox', 'allow-scripts');
  frame.style.cssText = 'display: block; width: 100%; height: 100px; border: 0';
  document.body.append(frame);
  const bridge = new AppBridge(null, { name: 'test-host', version: '1' }, {}, { hostContext: { theme } });
  const initialized = new Promise((resolve) => bridge.addEventListener('initialized', resolve));
  bridge.addEventListener('sizechange', ({ height }) => {
    frame.style.height = `${height}px`;
  });
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html;
  await initialized;
  await bridge.sendToolInput({ arguments: {} });
  window.bridge = bridge;
};
