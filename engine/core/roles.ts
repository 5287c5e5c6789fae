import type { OptionInfo } from './request.js';

/** It names a family of columns by the start of their names. */
export const isPrefixOption = ({ name }: OptionInfo): boolean => name === 'probabilities' || name === 'logits';

/** It says how to read the file, and so holds for every analysis of that file. */
export const isRoleOption = (option: OptionInfo): boolean =>
  option.names !== undefined || isPrefixOption(option) || ['bands', 'banded', 'classes'].includes(option.name);
