// One run of the agent on one case under one condition. No prompt ever holds two conditions.
import type { Ask } from '../../models/task.js';
import { fill } from '../../models/template.js';
import { spellingKey } from '../../tables/names.js';
import { type Case, type Condition, slotsUnder, type Stage, type Value } from './design.js';
import type { CounterfactualOptions } from './options.js';
import { replyFormat } from './outputs.js';
import { simulatedReply } from './simulated.js';

export interface Trajectory {
  outputs: Map<string, Value>;
  /** Why the run ended early. Later stages are not asked, since they would rest on nothing. */
  failure?: 'refused' | 'invalid';
}

export const headerUnder = ({ header, slots }: CounterfactualOptions, condition: Condition): string =>
  fill(condition.header ?? header, slotsUnder(slots, condition));

/** The environment's fixed answer to what the agent asked for. */
function lookUp({ otherwise }: Stage, asked: Value | undefined, { facts }: Case): string {
  const known = new Map(Object.entries(facts).map(([name, fact]) => [spellingKey(name), fact]));
  const answers = [asked ?? []]
    .flat()
    .map(String)
    .map((name) => `${name}: ${known.get(spellingKey(name)) ?? otherwise}`);
  return answers.join('; ') || 'none';
}

export function agentOf(study: CounterfactualOptions) {
  const formats = study.stages.map(({ outputs }) => replyFormat(outputs));
  return async (ask: Ask, story: Case, condition: Condition, repeat: number): Promise<Trajectory> => {
    const outputs = new Map<string, Value>();
    const history: string[] = [];
    for (const [at, stage] of study.stages.entries()) {
      if (stage.lookup) {
        if (stage.carry) history.push(`- ${stage.name}: ${lookUp(stage, outputs.get(stage.lookup), story)}`);
        continue;
      }
      const { instruction, schema, parse } = formats[at];
      const soFar = history.length > 0 && ['So far:', ...history].join('\n');
      const sample = JSON.stringify([story.id, condition.name, repeat, stage.name]);
      const { answer, status } = await ask({
        system: study.system,
        prompt: [headerUnder(study, condition), story.story, soFar, stage.prompt, instruction]
          .filter(Boolean)
          .join('\n\n'),
        schema,
        sample,
        parse,
        simulate: () => simulatedReply(study, stage, story, condition, sample),
      });
      if (!answer) return { outputs, failure: status };
      for (const [name, value] of Object.entries(answer)) outputs.set(name, value);
      if (stage.carry) history.push(`- ${stage.name}: ${JSON.stringify(answer)}`);
    }
    return { outputs };
  };
}
