// Runs the sample notebooks, or those that are named, and saves them with their outputs. Build first.
// The Python notebook needs FAIRSET_PYTHON, a Python with .ci/requirements.txt.
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { loadSource } from './load-source.mjs';
import { installWheel, runPythonNotebook } from './wheel.mjs';

const root = join(import.meta.dirname, '..');
const { KernelClient } = await loadSource('engine/runtime/kernel/client.ts');
const lines = (text) => text.split(/(?<=\n)/);

function stored(event) {
  if (event.type === 'print') return { name: event.stream, output_type: 'stream', text: lines(event.text) };
  const data = Object.entries(event.output).map(([type, value]) => [
    type,
    type.endsWith('json') ? value : lines(value),
  ]);
  return { data: Object.fromEntries(data), metadata: {}, output_type: 'display_data' };
}

async function runTypeScript(notebook, folder) {
  const kernel = new KernelClient(join(root, 'dist'));
  try {
    for (const cell of notebook.cells.filter(({ cell_type }) => cell_type === 'code')) {
      Object.assign(cell, { execution_count: kernel.nextRun, outputs: [] });
      const event = (event) => event.type === 'status' || cell.outputs.push(stored(event));
      const error = await kernel.run(cell.source.join(''), { folder, event, answer: () => {} });
      if (error) throw new Error(`${cell.source.join('')}\n${error.message}`);
    }
  } finally {
    kernel.stop();
  }
  return notebook;
}

/** Jupyter's layout, but with each of Fairset's outputs on one line, which takes half the room. */
function serialise(notebook) {
  const outputs = [];
  const aside = (key, value) => (key.startsWith('application/vnd.fairset') ? `\0${outputs.push(value) - 1}` : value);
  return `${JSON.stringify(notebook, aside, 1).replace(/"\\u0000(\d+)"/g, (_, k) => JSON.stringify(outputs[k]))}\n`;
}

// In a copy, since cells write files.
const scratch = mkdtempSync(join(tmpdir(), 'fairset-notebooks-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const [samples, cwd] = [join(root, 'samples'), join(scratch, 'samples')];
cpSync(samples, cwd, { recursive: true });
const named = process.argv.slice(2).map((path) => basename(path));
for (const name of named.length > 0 ? named : readdirSync(samples).filter((name) => name.endsWith('.ipynb'))) {
  const path = join(samples, name);
  const notebook = JSON.parse(readFileSync(path, 'utf8'));
  const python = notebook.metadata.kernelspec.language === 'python' && (process.env.FAIRSET_PYTHON ?? 'python3');
  const { cells } = python
    ? runPythonNotebook(python, path, { cwd, env: installWheel(python, scratch) })
    : await runTypeScript(notebook, cwd);
  const kept = cells.map((cell) => {
    // What is left of progress that was shown and then cleared.
    const outputs = cell.outputs?.filter(({ data }) => !data || Object.values(data).flat().some(Boolean));
    return { ...cell, outputs };
  });
  writeFileSync(path, serialise({ ...notebook, cells: kept }));
  console.log(`Saved ${name}`);
}
