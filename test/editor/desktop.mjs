// Runs the extension-host suite in desktop VS Code, which it downloads on first use.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runTests } from '@vscode/test-electron';

const folder = mkdtempSync(join(tmpdir(), 'fairset-'));
try {
  await runTests({
    version: process.env.VSCODE_VERSION,
    extensionDevelopmentPath: join(import.meta.dirname, '../..'),
    extensionTestsPath: join(import.meta.dirname, 'host-suite.cjs'),
    launchArgs: [folder, '--disable-extensions'],
  });
} finally {
  rmSync(folder, { recursive: true, force: true });
}
