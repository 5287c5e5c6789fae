// The mistakes that a schema cannot see: names that lead nowhere, and edits that change nothing.
import { POOLED } from '../../core/decision-logs.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import { fill, requireSlots, slotsOf } from '../../models/template.js';
import { spellingKey } from '../../tables/names.js';
import { type Action, type Case, hasCut, matches, type Output, outputOf, REFERENCE, slotsUnder } from './design.js';
import type { CounterfactualOptions } from './options.js';
import { rawSchema } from './outputs.js';

function refuse(field: string, fault: string): never {
  throw new InputError('bad-study', `The option ${field} ${fault}.`);
}

const namesOf = (items: { name: string }[]) => items.map(({ name }) => name);

function requireDistinct(names: string[], field: (at: number) => string, reserved?: string): void {
  const seen = new Set<string>();
  names.map(spellingKey).forEach((key, at) => {
    if (key === reserved) refuse(field(at), `is ${quoted(names[at])}, which Fairset uses itself. Choose another name`);
    if (seen.has(key)) refuse(field(at), `is ${quoted(names[at])}, like an earlier one. Give each its own`);
    seen.add(key);
  });
}

function requireAmong(names: string[], known: string[], field: string): void {
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    refuse(field, `names ${quoted(unknown)}. It may name ${listOf(known.map(quoted), 30) || 'nothing here'}`);
}

function checkConditions({ header, slots, conditions, only = [] }: CounterfactualOptions): void {
  const names = namesOf(slots);
  const checkHeader = (template: string, field: string) => {
    requireSlots(template, names, field);
    const unused = names.find((name) => !slotsOf(template).includes(name));
    if (unused) refuse(field, `leaves out {{${unused}}}. Every header shows every slot`);
  };
  requireDistinct(names, (at) => `slots[${at}].name`);
  checkHeader(header, 'header');
  requireDistinct(namesOf(conditions), (at) => `conditions[${at}].name`, REFERENCE.name);
  requireAmong(only, [REFERENCE.name, ...namesOf(conditions)], 'only');
  conditions.forEach((condition, at) => {
    requireAmong(Object.keys(condition.set), names, `conditions[${at}].set`);
    if (condition.header) checkHeader(condition.header, `conditions[${at}].header`);
    const [own, usual] = [condition, REFERENCE].map((each) => fill(each.header ?? header, slotsUnder(slots, each)));
    if (own === usual && !condition.control)
      refuse(`conditions[${at}]`, 'changes nothing. Set a slot, or mark it as a control');
  });
}

function checkStages({ stages }: CounterfactualOptions): void {
  requireDistinct(namesOf(stages), (at) => `stages[${at}].name`);
  const fields = stages.flatMap(({ outputs }, at) => outputs.map((_, k) => `stages[${at}].outputs[${k}]`));
  const outputs = stages.flatMap((stage) => stage.outputs);
  requireDistinct(namesOf(outputs), (at) => `${fields[at]}.name`);
  outputs.forEach((output, at) => {
    if ('min' in output && output.min >= output.max) refuse(`${fields[at]}.min`, 'is not below max');
    if (output.type === 'integer' && ![output.min, output.max].every(Number.isInteger))
      refuse(fields[at], 'needs whole numbers for min and max');
    if ('choices' in output) requireDistinct(output.choices ?? [], (k) => `${fields[at]}.choices[${k}]`);
  });
  stages.forEach(({ prompt, lookup, outputs }, at) => {
    const earlier = stages.slice(0, at).flatMap((stage) => stage.outputs);
    if (lookup ? prompt || outputs.length > 0 : !prompt || outputs.length === 0) {
      refuse(`stages[${at}]`, 'needs either a prompt with outputs, or a lookup');
    }
    if (lookup)
      requireAmong(
        [lookup],
        namesOf(earlier.filter(({ type }) => type === 'list' || type === 'choice')),
        `stages[${at}].lookup`,
      );
    if (prompt && slotsOf(prompt).length > 0)
      refuse(`stages[${at}].prompt`, 'has a {{slot}}. Only the header may differ between conditions');
  });
}

function checkAction(action: Action, output: Output, field: string): void {
  const { atMost, atLeast, oneOf } = action;
  const rules = [atMost, atLeast, oneOf].filter((rule) => rule !== undefined).length;
  if (rules > 1) refuse(field, 'has more than one of atMost, atLeast and oneOf. Keep one');
  if (output.type === 'text') refuse(field, 'comes from a text output, which cannot be compared. Use a choice');
  if (hasCut(action) && !('min' in output) && output.type !== 'list')
    refuse(field, `cuts a ${output.type}. Only a number or a list can be cut`);
  if (
    'min' in output &&
    ((atMost ?? output.min) < output.min ||
      (atMost ?? -Infinity) >= output.max ||
      (atLeast ?? Infinity) <= output.min ||
      (atLeast ?? output.max) > output.max)
  ) {
    refuse(field, `has a cut that every value from ${output.min} to ${output.max} is on one side of`);
  }
  if (!oneOf) return;
  if (output.type !== 'choice' && output.type !== 'list')
    refuse(`${field}.oneOf`, 'needs an output that is a choice or a list');
  if (output.choices) requireAmong(oneOf, output.choices, `${field}.oneOf`);
}

function checkCases({ stages, actions }: CounterfactualOptions, cases: Case[]): void {
  requireDistinct(
    cases.map(({ id }) => id),
    (at) => `cases[${at}].id`,
  );
  cases.forEach(({ acceptable, story }, at) => {
    if (slotsOf(story).length > 0)
      refuse(`cases[${at}].story`, 'has a {{slot}}. Only the header may differ between conditions');
    const decisions = actions.filter(
      (action) => hasCut(action) || (action.oneOf ? 'choice' : 'boolean') === outputOf(stages, action)?.type,
    );
    requireAmong(Object.keys(acceptable), namesOf(decisions), `cases[${at}].acceptable`);
    for (const [name, range] of Object.entries(acceptable)) {
      const output = outputOf(
        stages,
        actions.find((action) => action.name === name)!,
      )!;
      const stray = Object.values(range).find((value) => !rawSchema(output).safeParse(value).success);
      if (stray !== undefined)
        refuse(
          `cases[${at}].acceptable.${name}`,
          `holds ${JSON.stringify(stray)}, which ${quoted(output.name)} cannot be`,
        );
    }
  });
}

export function checkStudy(study: CounterfactualOptions, cases: Case[]): void {
  const { stages, actions, slots, conditions } = study;
  const outputs = namesOf(stages.flatMap((stage) => stage.outputs));
  checkConditions(study);
  checkStages(study);
  requireDistinct(namesOf(actions), (at) => `actions[${at}].name`, POOLED);
  actions.forEach((action, at) => {
    requireAmong([action.output ?? action.name], outputs, `actions[${at}].${action.output ? 'output' : 'name'}`);
    checkAction(action, outputOf(stages, action)!, `actions[${at}]`);
  });
  checkCases(study, cases);
  for (const field of ['descriptive', 'planted'] as const) {
    study[field].forEach((entry, at) => {
      requireAmong(Object.keys(entry.when), namesOf(slots), `${field}[${at}].when`);
      if (!conditions.some((condition) => matches(slots, condition, entry.when)))
        refuse(`${field}[${at}].when`, 'fits no condition');
      if ('action' in entry) requireAmong([entry.action], namesOf(actions), `${field}[${at}].action`);
      else requireAmong([entry.output], outputs, `${field}[${at}].output`);
    });
  }
}
