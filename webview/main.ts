// The script of every page: in the editor it follows the extension's messages, and in exported HTML it draws the
// report that the file holds.
import { h } from '../views/dom/h.js';
import { showExported } from './exported.js';
import styles from './page.css';
// Behind `import()`, the bundle would keep and start every component of the toolkit, used or not.
import { Panel } from './panel.js';

document.head.append(h('style', {}, styles));
const embedded = document.getElementById('fairset-report');
if (embedded) showExported(embedded);
else new Panel().connect();
