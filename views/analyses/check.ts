import { table, type View } from '../index.js';

const view: View = ({ tables: { rules } }) => {
  const columns = Object.fromEntries(Object.entries(rules.columns).filter(([, { detail }]) => !detail));
  return [table({ ...rules, columns })];
};

export default view;
