import { statSync } from 'node:fs';
import { packagedExtension } from '../../test/support/editor.mjs';

export default {
  async help(bench) {
    const commands = { help: bench.fairset('--help'), empty: [process.execPath, '--eval', ''] };
    const { help, empty } = await bench.race(commands, 4 * bench.rounds);
    const more = { ours: help, against: 'an empty Node program', theirs: empty, atMost: 30 };
    bench.record('`fairset --help`', 1000 * (help.seconds - empty.seconds), 'ms more', more);
  },

  async vsix(bench) {
    bench.record('Size of `fairset.vsix`', statSync(await packagedExtension()).size / 1e6, 'MB', { atMost: 7 });
  },
};
