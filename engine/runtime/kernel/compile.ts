// A cell as plain scripts whose top-level names are globals, so that they persist and can be declared again.
// Every step keeps each line where it was, so that a stack trace needs no source map.
import { type AnyNode, type ImportDeclaration, parse, type Pattern, type Program } from 'acorn';
import { simple } from 'acorn-walk';
import MagicString from 'magic-string';
import { transform } from 'sucrase';

interface CompiledCell {
  /** The names that it declares, other than by `import`. */
  names: string[];
  imported: string[];
  /** Defines its functions, which may be called from anywhere in the cell. */
  functions: string;
  /** Runs the rest, and evaluates to a promise of the last expression. */
  body: string;
}

/** The global through which compiled code imports, and waits in a way that an interrupt can end. */
export const HOOKS = '__cell';

function namesIn(pattern: Pattern | null): string[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern.name];
    case 'ArrayPattern':
      return pattern.elements.flatMap(namesIn);
    case 'ObjectPattern':
      return pattern.properties.flatMap((entry) => namesIn(entry.type === 'Property' ? entry.value : entry));
    case 'AssignmentPattern':
      return namesIn(pattern.left);
    case 'RestElement':
      return namesIn(pattern.argument);
    default:
      return [];
  }
}

function importAsAssignment({ specifiers, source, attributes }: ImportDeclaration, code: string): string {
  const text = ({ start, end }: AnyNode) => code.slice(start, end);
  const wanted = specifiers.map((specifier) => {
    if (specifier.type !== 'ImportSpecifier') return specifier.type === 'ImportDefaultSpecifier' ? 'default' : '*';
    return specifier.imported.type === 'Identifier' ? specifier.imported.name : specifier.imported.value;
  });
  const request = `${text(source)}, { with: { ${attributes.map(text).join()} } }, ${JSON.stringify(wanted)}`;
  return `;[${specifiers.map(({ local }) => local.name).join()}] = await ${HOOKS}.importNames(${request});`;
}

function read(cell: string): { code: string; program: Program } {
  const options = { transforms: ['typescript' as const], keepUnusedImports: true, disableESTransforms: true };
  const { code } = transform(cell, options);
  return { code, program: parse(code, { ecmaVersion: 'latest', sourceType: 'module' }) };
}

/** `{ a, b }` alone in a cell is meant as an object, not a block. */
function readCell(cell: string) {
  try {
    if (/^\s*\{[^]*\}\s*$/.test(cell)) return read(`(${cell})`);
  } catch {
    // It is a block after all.
  }
  return read(cell);
}

const lineBreaks = (text: string) => text.replace(/[^\n]/g, '');

/** It throws a SyntaxError whose `loc.line` is the line at fault. */
export function compileCell(cell: string): CompiledCell {
  const { code, program } = readCell(cell);
  const edited = new MagicString(code);
  const blank = (start: number, end: number, text = '') =>
    edited.overwrite(start, end, text + lineBreaks(code.slice(start, end)));
  const [names, imported]: string[][] = [[], []];
  let functions = '';

  simple(program, {
    AwaitExpression: ({ start, end }) =>
      void edited.appendLeft(start + 'await'.length, ` ${HOOKS}.wait(`).appendLeft(end, ')'),
    ImportExpression: ({ start }) => void edited.update(start, start + 'import'.length, `${HOOKS}.import`),
  });
  for (const statement of program.body) {
    const node = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
    if (node !== statement) blank(statement.start, node?.start ?? statement.end);
    if (node?.type === 'ImportDeclaration') {
      imported.push(...node.specifiers.map(({ local }) => local.name));
      blank(node.start, node.end, importAsAssignment(node, code));
    } else if (node?.type === 'VariableDeclaration') {
      edited.update(node.start, node.start + node.kind.length, ';(');
      for (const { id, init, end } of node.declarations) {
        names.push(...namesIn(id));
        if (!init) edited.appendLeft(end, ' = undefined');
      }
      edited.appendLeft(node.declarations.at(-1)!.end, ');');
    } else if (node?.type === 'ClassDeclaration') {
      names.push(node.id.name);
      edited.prependRight(node.start, `;${node.id.name} = `).appendLeft(node.end, ';');
    } else if (node?.type === 'FunctionDeclaration') {
      names.push(node.id.name);
      functions += lineBreaks(code.slice(0, node.start)).slice(lineBreaks(functions).length);
      functions += `${node.id.name} = ${edited.slice(node.start, node.end)};`;
      blank(node.start, node.end, ';');
    }
  }
  const last = program.body.findLast(({ type }) => type !== 'EmptyStatement');
  if (last?.type === 'ExpressionStatement' && last.expression.type !== 'AssignmentExpression') {
    edited.prependRight(last.start, `;return ${HOOKS}.wait((`);
    edited.appendLeft(code[last.end - 1] === ';' ? last.end - 1 : last.end, '))');
  }
  return {
    names,
    imported,
    functions: `(() => {'use strict';${functions}})()`,
    body: `(async () => {'use strict';${edited.toString()}\n})()`,
  };
}
