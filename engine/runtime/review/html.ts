import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

const asText = (text: string) => text.replace(/[<>&]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** One page that holds its data and the code that draws them. Its own policy forbids it any network. */
export async function selfContainedPage(title: string, summary: string, data: unknown): Promise<string> {
  const bundle = await readFile(join(import.meta.dirname, 'webview.js'), 'utf8');
  // Either would change where the HTML parser ends the script.
  const script = bundle.replace(/<(?=!--|\/script)/gi, '\\x3c');
  const hash = createHash('sha256').update(script).digest('base64');
  const policy = `default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; img-src data: blob:`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${asText(title)}</title>
</head>
<body>
<header><h1>${asText(title)}</h1></header>
<noscript><p>${asText(summary)}</p><p>The tables and charts need JavaScript.</p></noscript>
<main></main>
<script type="application/json" id="fairset-report">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`;
}
