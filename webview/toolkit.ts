// The only module that knows the toolkit, whose repository is archived.
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeCheckbox,
  vsCodeDropdown,
  vsCodeOption,
  vsCodeTextField,
} from '@vscode/webview-ui-toolkit';
import { h } from '../views/dom/h.js';
import type { MenuChoice } from '../views/sections.js';

export const registerToolkit = () =>
  provideVSCodeDesignSystem().register(
    vsCodeButton(),
    vsCodeCheckbox(),
    vsCodeDropdown(),
    vsCodeOption(),
    vsCodeTextField(),
  );

type ToolkitAttributes = Record<string, string | undefined>;
type ToolkitField = HTMLElement & { value: string; checked: boolean };

const listener = (changed: (field: ToolkitField) => void) => (event: Event) =>
  changed(event.currentTarget as ToolkitField);

export const button = (label: string, click: () => void, attributes: ToolkitAttributes) =>
  h('vscode-button', { appearance: 'secondary', 'data-key': label, ...attributes, click }, label);

export function checkbox(
  label: string,
  checked: boolean,
  set: (checked: boolean) => void,
  attributes: ToolkitAttributes,
) {
  // The toolkit also reports its first state as a change.
  const change = listener((field) => field.checked !== checked && set((checked = field.checked)));
  return h('vscode-checkbox', { checked, ...attributes, change }, label);
}

export function dropdown(
  choices: MenuChoice[],
  chosen: string,
  set: (value: string) => void,
  attributes: ToolkitAttributes,
) {
  // The toolkit prefers an option whose value is empty to the selected one, so it is given only places in the list.
  let place = String(choices.findIndex(({ value }) => value === chosen));
  const change = listener(({ value }) => value !== place && set(choices[Number((place = value))].value));
  const options = choices.map(({ label }, i) => h('vscode-option', { value: i, selected: String(i) === place }, label));
  return h('vscode-dropdown', { position: 'below', 'current-value': place, ...attributes, change }, ...options);
}

export const textField = (label: string, value: string, set: (value: string) => void, attributes: ToolkitAttributes) =>
  h('vscode-text-field', { value, ...attributes, change: listener((field) => set(field.value)) }, label);
