// Real model servers on free loopback ports: Ollama, with small chat and embedding models, and llama.cpp with a vision model.
// Models this small test the plumbing, and are no evidence about fairness.
import { execFile, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { homedir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { lock } from 'proper-lockfile';
import { locate } from './needs.js';

const cache = path.join(homedir(), '.cache', 'fairset', 'models');
const run = promisify(execFile);

const CHAT_TEMPLATE =
  '{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n';
const MODELS = [
  { model: 'smollm2', source: 'HuggingFaceTB/SmolLM2-135M-Instruct', template: CHAT_TEMPLATE },
  { model: 'minilm', source: 'sentence-transformers/all-MiniLM-L6-v2' },
];

const DOWNLOAD = `import sys, huggingface_hub
huggingface_hub.snapshot_download(sys.argv[1], local_dir=sys.argv[2],
    allow_patterns=["model.safetensors", "*.json", "*.txt"], ignore_patterns=["onnx/*", "openvino/*", "runs/*"])`;

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

async function post(url: string, body: string | Buffer): Promise<void> {
  const response = await fetch(url, { method: 'POST', body });
  if (!response.ok) throw new Error(`${url}: ${await response.text()}`);
}

/** Through the API, since `ollama create` leaves out the subfolder that says how to pool an embedding. */
async function importModel(api: string, { model, source, template }: (typeof MODELS)[number]): Promise<void> {
  const folder = path.join(cache, model);
  await run(process.env.FAIRSET_PYTHON ?? 'python3', ['-c', DOWNLOAD, source, folder]);
  const files: Record<string, string> = {};
  for (const file of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    if (!/^\w.*\.(json|txt|safetensors)$/.test(file)) continue;
    const bytes = readFileSync(path.join(folder, file));
    files[file] = `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
    await post(`${api}/blobs/${files[file]}`, bytes);
  }
  const parameters = { num_thread: 1, ...(template && { num_ctx: 2048, stop: ['<|im_end|>'] }) };
  await post(`${api}/create`, JSON.stringify({ model, files, template, parameters, stream: false }));
  rmSync(folder, { recursive: true });
}

async function importMissing(api: string): Promise<void> {
  const unlock = await lock(cache, { stale: 60_000, retries: { retries: 600, factor: 1 } });
  try {
    const present = await (await fetch(`${api}/tags`)).text();
    for (const each of MODELS) if (!present.includes(`"${each.model}:`)) await importModel(api, each);
  } finally {
    await unlock();
  }
}

/** Resolves once the server answers anything at all. */
async function serve(program: string, args: string[], host: string, env = process.env) {
  const server = spawn(program, args, { env, stdio: 'ignore' });
  const exited = once(server, 'exit');
  while (!(await fetch(`http://${host}`).catch(() => undefined))) {
    if (server.exitCode !== null) throw new Error(`${program} ended with status ${server.exitCode}.`);
    await sleep(20);
  }
  return async () => void (server.kill(), await exited);
}

/** For `describeWith(['modelServer', 'python'], …)`. The first start downloads 360 MB, so allow it ten minutes. */
export async function startModelServer() {
  const host = `127.0.0.1:${await freePort()}`;
  mkdirSync(cache, { recursive: true });
  const env = { ...process.env, HOME: cache, OLLAMA_HOST: host, OLLAMA_NO_CLOUD: '1', OLLAMA_NOPRUNE: '1' };
  const stop = await serve(locate('ollama', 'OLLAMA') as string, ['serve'], host, env);
  await importMissing(`http://${host}/api`).catch((error) => stop().then(() => Promise.reject(error)));
  return { baseUrl: `http://${host}/v1`, chatModel: 'smollm2', embeddingModel: 'minilm', stop };
}

/** For `describeWith(['llamaServer', 'python'], …)`. The first start downloads 510 MB. The model may still be loading. */
export async function startLlamaServer({ vision }: { vision: boolean }) {
  const folder = path.join(cache, 'smolvlm');
  if (!existsSync(folder)) {
    mkdirSync(`${folder}.part`, { recursive: true });
    const script = path.join(import.meta.dirname, 'to_gguf.py');
    await run(process.env.FAIRSET_PYTHON ?? 'python3', [
      script,
      'HuggingFaceTB/SmolVLM-256M-Instruct',
      `${folder}.part`,
    ]);
    renameSync(`${folder}.part`, folder);
  }
  const port = await freePort();
  const files = [
    '--model',
    path.join(folder, 'model.gguf'),
    ...(vision ? ['--mmproj', path.join(folder, 'mmproj.gguf')] : []),
  ];
  const settings =
    `--host 127.0.0.1 --port ${port} --ctx-size 1024 --parallel 1 --threads 1 --no-warmup --offline`.split(' ');
  const stop = await serve(
    locate('llama-server', 'LLAMA_SERVER') as string,
    [...files, ...settings],
    `127.0.0.1:${port}`,
  );
  return { baseUrl: `http://127.0.0.1:${port}/v1`, stop };
}
