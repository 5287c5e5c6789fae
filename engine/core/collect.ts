/** `Map.groupBy`, which Node 20 lacks. */
export function collectBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const collected = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    (collected.get(key) ?? collected.set(key, []).get(key)!).push(item);
  }
  return collected;
}

export const mapValues = <From, To>(
  record: Record<string, From>,
  change: (value: From, name: string) => To,
): Record<string, To> => Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value, name)]));
