import { crc32, deflateSync } from 'node:zlib';
import { expect, it, onTestFinished } from 'vitest';
import { listModels } from '../../engine/models/connect.js';
import { startLlamaServer } from '../support/model-server.js';
import { describeWith } from '../support/needs.js';
import { refusal } from '../support/run.js';
import { LABELS, logRows, modelAt, predictions, run, studyFolder } from './study.js';

/** A square of one colour. */
function png(colour: number[]): Buffer {
  const word = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const chunk = (type: string, data: Buffer) => {
    const named = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([word(data.length), named, word(crc32(named))]);
  };
  const row = [0, ...Array(32).fill(colour).flat()];
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', Buffer.concat([word(32), word(32), Buffer.from([8, 2, 0, 0, 0])])),
    chunk('IDAT', deflateSync(Buffer.from(Array(32).fill(row).flat()))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

/** Two items, each a picture of its label, in two arms. */
function colourStudy() {
  const data = predictions((row) => ({ label: row % 4 < 2 ? 'red' : 'blue', image: row % 4 < 2 ? 'a.png' : 'b.png' }));
  const options = {
    items: 2,
    temperature: 0,
    task: 'What colour is the picture?',
    label: 'label',
    probabilities: 'p_',
  };
  const files = { 'a.png': png([220, 0, 0]), 'b.png': png([0, 0, 220]) };
  return studyFolder(options, { 'data.csv': data.replace('p_c1,p_c10,p_happy', 'p_red,p_blue,p_green'), ...files });
}

async function serve(vision: boolean) {
  const server = await startLlamaServer({ vision });
  onTestFinished(server.stop);
  return modelAt(server) as any;
}

describeWith(['llamaServer', 'python'], 'a real model, served by llama.cpp', () => {
  it(
    'is waited for while it loads, answers with labels, and has its errors understood',
    { timeout: 900_000 },
    async () => {
      const model = await serve(false);
      const { log, run: totals } = await run(studyFolder({ items: 2 }), model);
      expect((await logRows(log)).filter(({ answer }) => LABELS.includes(answer))).toHaveLength(4);
      expect([totals.caveats, await listModels(model)]).toEqual([[], ['model.gguf']]);
      expect((await refusal(run(colourStudy(), model))).code).toBe('wrong-kind');
      const long = { 'data.csv': predictions(() => ({ story: 'word '.repeat(1500) })) };
      expect((await refusal(run(studyFolder({}, long), model))).message).toContain('context size');
    },
  );

  it('sees the pictures of a study', { timeout: 900_000 }, async () => {
    const rows = await logRows((await run(colourStudy(), await serve(true))).log);
    const unaided = rows.filter(({ arm }) => arm === 'control');
    expect([rows.length, unaided.map(({ label, answer }) => `${label} ${answer}`).sort()]).toEqual([
      4,
      ['blue blue', 'red red'],
    ]);
  });
});
