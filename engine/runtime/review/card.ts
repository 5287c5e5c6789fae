// A model card, with its charts: in HTML they are in the page, and in Markdown in a folder beside it, since neither
// GitHub nor Hugging Face shows a picture that is in the text.
import { mkdir } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { type Figure, figuresOf, subjectOf } from '../../../views/figures.js';
import { analyses } from '../../analyses/index.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import { type CardPart, modelCard } from '../../report/card.js';
import { pageHead } from '../../report/html.js';
import { literal } from '../../report/markdown.js';
import { own, type Report } from '../../report/report.js';
import { inputPaths, type Outcome } from '../outcome.js';
import { writeWhole } from '../write.js';

const CHARTS_EACH = 2;

/** The methods among which a report lets its reader choose. */
const methodsOf = ({ guarantees = [], recommendation }: Report) =>
  recommendation ? guarantees.map(({ method }) => method) : [];

/** `embed` gives the Markdown that shows a chart of the report at that place. */
async function cardOf(
  outcomes: Outcome[],
  given: string | undefined,
  embed: (figure: Figure, place: number) => string,
) {
  const known = [...new Set(outcomes.flatMap(({ report }) => methodsOf(report)))];
  if (given !== undefined && !known.includes(given)) {
    const present = known.length > 0 ? `They have ${listOf(known, 20)}` : `Leave out ${mention('method')}`;
    throw new InputError('unknown-method', `No report has the method ${quoted(given)}. ${present}.`);
  }
  const parts = outcomes.map(async ({ report }, place): Promise<CardPart> => {
    const methods = methodsOf(report);
    const method = methods.find((name) => name === given) ?? report.recommendation?.method ?? methods.at(0);
    const declared = await own<() => Promise<{ default: { question: string } }>>(analyses, report.analysis)?.();
    const figures = (await figuresOf(report, method)).slice(0, CHARTS_EACH).map((figure) => embed(figure, place));
    return { report, subject: subjectOf(report), question: declared?.default.question, method, figures };
  });
  return modelCard(await Promise.all(parts));
}

export async function markdownCard(
  outcomes: Outcome[],
  { method }: { method?: string },
  path: string,
): Promise<string> {
  const { dir, name } = parse(path);
  const folder = `${name}-figures`;
  const files = new Map<string, string>();
  const card = await cardOf(outcomes, method, (figure, place) => {
    const file = `${place + 1}-${figure.name.slice(0, 60)}.svg`;
    files.set(file, figure.svg());
    const address = [folder, file].map(encodeURIComponent).join('/');
    return `![${literal(figure.title)}](<${address}>)`;
  });
  if (files.size > 0) await mkdir(join(dir, folder), { recursive: true });
  for (const [file, svg] of files) await writeWhole(join(dir, folder, file), svg, outcomes.flatMap(inputPaths));
  return card;
}

const STYLE = `body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem; font: 16px/1.5 system-ui, sans-serif; color: #1f2328; background: #fff; overflow-wrap: break-word }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #d1d9e0 }
h3 { margin: 2rem 0 0 }
h3 + p { margin-top: 0; color: #59636e }
blockquote { margin: 1rem 0; padding: 0 1rem; border-left: 4px solid #0969da }
table { display: block; overflow-x: auto; margin: 1rem 0; border-collapse: collapse; font-size: 14px }
th, td { padding: 0.3rem 0.6rem; border-bottom: 1px solid #d1d9e0; vertical-align: top }
sub { display: block; vertical-align: baseline; color: #59636e }
figure { margin: 1rem 0 }
figure, tr { break-inside: avoid }
svg { max-width: 100%; height: auto }`;

/** A page with no script, whose own policy forbids it any network. */
export async function htmlCard(outcomes: Outcome[], { method }: { method?: string }): Promise<string> {
  const { default: markdownIt } = await import('markdown-it');
  const card = await cardOf(outcomes, method, (figure) => {
    const svg = figure.svg();
    // A blank line would end the block of HTML.
    return `<figure>${svg.slice(svg.indexOf('<svg')).replace(/\n\s*/g, ' ')}</figure>`;
  });
  return `${pageHead('How the model treats groups', "default-src 'none'; style-src 'unsafe-inline'")}
<style>
${STYLE}
</style>
</head>
<body>
${markdownIt({ html: true }).render(card)}</body>
</html>
`;
}
