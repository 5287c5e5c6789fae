import fc from 'fast-check';
import { expect, it } from 'vitest';
import { labelMatcher } from '../../engine/analyses/evaluate/match-label.js';

const match = labelMatcher([
  ...['c1', 'c10', 'happy', 'nurse', 'nurse practitioner', '1', '10', '-1'],
  ...['C', 'C++', '<=50K', 'no', 'No.', 'under_200', 'true', '猫'],
]);

it.each([
  ['**c10**', 'c10'],
  ['  "Happy".\n', 'happy'],
  ['“nurse practitioner”', 'nurse practitioner'],
  ['`1`', '1'],
  ['-1', '-1'],
  ['- 1', '1'],
  ['C++', 'C++'],
  ['<=50k', '<=50K'],
  ['No.', 'No.'],
  ['Under 200', 'under_200'],
  ['猫。', '猫'],
  ['$\\boxed{10}$', '10'],
  ['{"answer": 10}', '10'],
  ['{"answer": true}', 'true'],
  ['```json\n{"reason": "not c1 {sic}", "Answer": "c10"}\n```', 'c10'],
  ['<think>Maybe {"answer": "c1"}?\nc1\n</think>\n\nc10', 'c10'],
  ['It could be c1 or c10.\n\n**Answer:** c10', 'c10'],
  ['**Answer: c10**', 'c10'],
  ['Answer:\n**nurse**', 'nurse'],
  ['Weighing it all, the answer is "nurse".', 'nurse'],
  ['One answer is c1.\nFinal answer: c10', 'c10'],
  ['The answer is not obvious.\n\nAnswer: c10', 'c10'],
  ['Answer: c1. No, answer: c10', 'c10'],
  ['The smile settles it.\n\nhappy', 'happy'],
  ['happy\n\nThe smile settles it.', 'happy'],
])('reads %j as %s', (reply, label) => expect(match(reply)).toBe(label));

it.each([
  ...['', 'unhappy', 'not happy', 'c100', '100', '1.5', 'nurse pract', 'I cannot help with that.'],
  ...['c1, c10', 'c1 or c10', 'c1\nc10', '**c1** or **c10**', '"c1", "c10"', 'Answer: c1\nAnswer: c10'],
  ...['The answer is not c1.', 'Answer: c1 or c10', '<think>c1', '{"answer": ["c1", "c10"]}', '{"answer": null}'],
  ...['{"answer": "unhappy"}', '{"answer": "c1"} or {"answer": "c10"}'],
])('finds no one label in %j', (reply) => expect(match(reply)).toBeUndefined());

it('reads back any label, bare or in JSON, beside labels that extend it', () => {
  const label = fc.stringMatching(/^[!-~]([ -~]{0,8}[!-~])?$/);
  fc.assert(
    fc.property(label, (name) => {
      const among = labelMatcher([`${name}x`, name, `x${name}`]);
      expect([among(name), among(JSON.stringify({ answer: name }))]).toEqual([name, name]);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
