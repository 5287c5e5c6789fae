// How a group is named from its columns. Exported code carries this too, so it imports nothing.

export const MISSING_GROUP = '(missing)';
export const GROUP_SEPARATOR = ' × ';

export const groupName = (parts: string[]): string => parts.map((part) => part || MISSING_GROUP).join(GROUP_SEPARATOR);

export const bandNames = (cuts: number[]): string[] => [
  `under ${cuts[0]}`,
  ...cuts.slice(1).map((cut, k) => `${cuts[k]} to under ${cut}`),
  `${cuts.at(-1)} or more`,
];

/** A value's place among the bands. Each includes its lower cut. */
export const bandOf = (value: number, cuts: number[]): number => cuts.findLastIndex((cut) => cut <= value) + 1;
