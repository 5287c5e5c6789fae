import { table, type View } from '../index.js';

const view: View = ({ tables: { rules } }) => [table(rules)];

export default view;
