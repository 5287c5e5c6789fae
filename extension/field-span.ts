/** Where the `field`th of a line's `fields` fields starts and ends, if one of the usual delimiters gives that many. */
export function fieldSpan(line: string, field: number, fields: number): [number, number] | undefined {
  const unquoted = line.replace(/"[^"]*"/g, (quoted) => '_'.repeat(quoted.length));
  const cells = ['\t', ';', '|', ',']
    .map((delimiter) => unquoted.split(delimiter))
    .find(({ length }) => length === fields);
  if (!cells || field > fields) return undefined;
  const from = cells.slice(0, field - 1).reduce((length, cell) => length + cell.length + 1, 0);
  return [from, from + cells[field - 1].length];
}
