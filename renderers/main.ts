// Draws notebook outputs with the dashboard's own views. It needs no kernel, data or network.
import type { ViewFile } from '../engine/core/messages.js';
import { REPORT_TYPE, type Screen, type UNDER_WAY } from '../engine/core/notebook.js';
import { inOrder } from '../engine/report/order.js';
import type { Report } from '../engine/report/report.js';
import { type ViewHost, viewFile } from '../views/dom/host.js';
import { drawReport, drawSections, erase } from '../views/draw.js';
import { savedScreenSections, screenSections } from '../views/screens/index.js';
import { note } from '../views/sections.js';

interface OutputItem {
  id: string;
  mime: string;
  metadata?: Partial<typeof UNDER_WAY>;
  json(): unknown;
}

async function draw(root: ShadowRoot, item: OutputItem, host: ViewHost): Promise<void> {
  try {
    if (item.mime === REPORT_TYPE) await drawReport(root, inOrder(item.json() as Report), host);
    else
      await drawSections(
        root,
        (item.metadata?.fairsetUnderWay ? screenSections : savedScreenSections)(item.json() as Screen),
      );
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    await drawSections(root, [note(`This output cannot be drawn. Run its cell again. ${reason}`, 'error')]);
  }
}

/** `postMessage` is there only while the extension runs, and only the extension can save a file. */
export function activate({ postMessage }: { postMessage?: (file: ViewFile) => void }) {
  const host: ViewHost = { save: postMessage && ((name, bytes) => postMessage(viewFile(name, bytes))) };
  const roots = new Map<string, ShadowRoot>();
  return {
    renderOutputItem(item: OutputItem, element: HTMLElement): Promise<void> {
      // A shadow root keeps styles in and out. An output that is updated keeps its root, and so the reader's choices.
      let root = roots.get(item.id);
      if (root?.host.parentElement !== element) {
        if (root) erase(root);
        root = document.createElement('div').attachShadow({ mode: 'open' });
        element.replaceChildren(root.host);
        roots.set(item.id, root);
      }
      return draw(root, item, host);
    },
    /** With no `id`, all of them. */
    disposeOutputItem(id?: string): void {
      for (const [key, root] of roots) {
        if (id !== undefined && id !== key) continue;
        erase(root);
        roots.delete(key);
      }
    },
  };
}
