import { hash } from 'node:crypto';
import { lazy } from '@marketglass/core/lazy';
import { loadViewer, type Viewer } from './viewer-code.ts';

const viewers = { file: lazy(() => loadViewer('file')), app: lazy(() => loadViewer('app')) };

/** The page can run its own script and nothing else, and cannot reach the network. */
const policyOf = (script: string) =>
  `default-src 'none'; script-src 'sha256-${hash('sha256', script, 'base64')}'; style-src 'unsafe-inline'; img-src data:`;

function htmlOf({ script, style, notices }: Viewer, packed: string): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policyOf(script)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Marketglass</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<main></main>
<noscript>This page needs JavaScript.</noscript>
<script type="text/plain" id="figure">${packed}</script>
<script>${script}</script>
<script type="text/plain" id="licences">
${notices}
</script>
</body>
</html>
`;
}

/** One file that holds a packed figure and all that draws it. */
export const savedPage = async (packed: string) => htmlOf(await viewers.file(), packed);

/** The page for an MCP Apps client, which hands it each result. */
export const appPage = async () => htmlOf(await viewers.app(), '');
