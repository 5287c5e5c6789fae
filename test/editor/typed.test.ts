import { expect, it } from 'vitest';
import { withNumbers } from '../../extension/dashboard/typed.js';

const options: any[] = [
  { name: 'alpha', type: 'number' },
  { name: 'seed', type: 'integer' },
  { name: 'shares', type: 'number', list: true },
  { name: 'rows', type: 'integer', list: true },
];
const read = (name: string, text: string) => withNumbers({ [name]: text }, options)[name];

it.each([
  ['alpha', '5%', 0.05],
  ['alpha', '7 %', 0.07],
  ['alpha', '2,5%', 0.025],
  ['alpha', '0,02', 0.02],
  ['alpha', '0,100', 0.1],
  ['alpha', ' .1 ', 0.1],
  ['seed', '2,500', 2500],
  ['seed', '10 000', 10_000],
  ['shares', '0,02', [0.02]],
  ['shares', '0,8; 0,2', [0.8, 0.2]],
  ['shares', '0,8, 0,2', [0.8, 0.2]],
  ['shares', '0.8,0.15, 0.05', [0.8, 0.15, 0.05]],
  ['shares', '80%,20%', [0.8, 0.2]],
  ['shares', '25,40', [25, 40]],
  ['shares', '0,0.5,1', [0, 0.5, 1]],
  ['rows', '100,1000', [100, 1000]],
  ['rows', '1,000', [1000]],
  ['rows', '1 000', [1000]],
  ['rows', '1,2,3', [1, 2, 3]],
  ['rows', '1,2, 3', [1, 2, 3]],
  ['rows', '2,500, 1,200,', [2500, 1200]],
])('reads %s typed as %j', (name, text, meant) => expect(read(name, text)).toEqual(meant));

it.each([
  ['rows', '2,500', 'one number or several'],
  ['alpha', '1,500', '1500 or as 1.500'],
  ['alpha', 'five', 'which number'],
  ['alpha', '%', 'which number'],
  ['shares', '0,8,0,2', 'one number or several'],
])('asks about %s typed as %j', (name, text, question) => expect(() => read(name, text)).toThrow(question));
