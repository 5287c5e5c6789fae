import { reportTitle } from './markdown.js';
import type { Report } from './report.js';

const asText = (text: string) => text.replace(/[<>&]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** The start of an exported page, up to its title. The head is left open. */
export const pageHead = (title: string, policy: string): string => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${asText(title)}</title>`;

/** One page that holds its data and `bundle`, the code that draws them. Its own policy forbids it any network. */
export async function reportToHtml(report: Report, bundle: string): Promise<string> {
  const [title, data] = [reportTitle(report), { ...report, calibration: undefined }];
  // Either would change where the HTML parser ends the script.
  const script = bundle.replace(/<(?=!--|\/script)/gi, '\\x3c');
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(script));
  const hash = btoa(String.fromCharCode(...new Uint8Array(digest)));
  const policy = `default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; img-src data: blob:`;
  return `${pageHead(title, policy)}
</head>
<body>
<header><h1>${asText(title)}</h1></header>
<noscript><p>${asText(report.verdict)}</p><p>The tables and charts need JavaScript.</p></noscript>
<main></main>
<script type="application/json" id="fairset-report">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`;
}
