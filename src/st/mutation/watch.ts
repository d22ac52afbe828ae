import { countStatements } from '../coverage.ts';
import type { Instrument } from '../generate/probes.ts';
import type { ParsedFile } from '../sources/parse.ts';
import type { Statement } from '../syntax/ast.ts';
import { Cursor } from '../syntax/cursor.ts';
import { Lexer } from '../syntax/lexer.ts';
import { StatementParser } from '../syntax/parse-statements.ts';
import { attempt } from '../syntax/source.ts';
import { bodiesOf, statementsIn, unitsOf } from '../syntax/walk.ts';
import { mutatedText } from './apply.ts';
import type { Mutation } from './find.ts';

/**
 * What a run of the unchanged program says of a mutation. If it is only `reached`, the changed code would have given
 * the same value every time, so the mutant's run would be the same run.
 */
export type Exposure = 'unreached' | 'reached' | 'differs';

/** The statement with the mistake made, or an IF on its one changed condition. */
function shadowOf(statement: Statement, mutation: Mutation): Statement | undefined {
  const { sign } = mutation;
  const isCondition = sign?.kind === 'condition' && statement.kind === 'if';
  const { source, start, end } = isCondition ? statement.branches[sign.branch]!.condition.range : statement.range;
  const changed = mutatedText(source.text, mutation, start, end);
  const text = isCondition ? `IF ${changed} THEN END_IF` : `${changed};`;
  const { tokens } = new Lexer({ file: { file: source.file.file, text }, text, anchors: [], listName: '' });
  const parsed = attempt(
    () => new StatementParser(new Cursor(tokens), []).statements(),
    () => [],
  );
  return parsed.length === 1 ? parsed[0] : undefined;
}

/** Puts shadows into a freshly parsed file. After a run, each function returned tells of its mutation. */
export function watchMutations(
  file: ParsedFile,
  mutations: readonly Mutation[],
  instrument: Instrument,
): (() => Exposure)[] {
  countStatements(file, instrument);
  const places = new Map<string, { statement: Statement; body: Statement[] }>();
  const entries = new Map<string, Statement[]>();
  for (const [source, module] of file.modules.entries()) {
    for (const { name, unit } of unitsOf(module)) {
      for (const body of [unit.body, ...statementsIn(unit.body).flatMap(bodiesOf)]) {
        for (const statement of body) places.set(`${source} ${statement.range.start}`, { statement, body });
      }
      // A block's variables serve its methods too.
      const first = [unit, ...unit.members].flatMap(({ body }) => body.slice(0, 1));
      entries.set(name, [...(entries.get(name) ?? []), ...first]);
    }
  }
  const ran = ({ range }: Statement) => instrument.hits[instrument.statements.get(range)!.counter]! > 0;

  return mutations.map((mutation) => {
    const place = places.get(`${mutation.source} ${mutation.statement}`);
    if (!place) {
      const first = entries.get(mutation.unit) ?? [];
      return () => (first.length === 0 || first.some(ran) ? 'differs' : 'unreached');
    }
    const { statement, body } = place;
    const { sign } = mutation;
    const counter = instrument.reserve(1);
    if (sign?.kind === 'changed target') instrument.changes.set(statement.range, counter);
    else if (sign) {
      const shadow = shadowOf(statement, mutation);
      if (shadow) {
        body.splice(body.indexOf(statement), 0, shadow);
        instrument.shadows.set(shadow.range, { counter, branch: sign.kind === 'condition' ? sign.branch : -1 });
      }
    }
    return () => {
      const { hits, statements, armed } = instrument;
      const entered = statements.get(statement.range)!.counter;
      const leftBefore = hits.subarray(entered + 1, entered + 1 + (sign?.kind === 'condition' ? sign.branch : 0));
      if (hits[entered] === leftBefore.reduce((sum, count) => sum + count, 0)) return 'unreached';
      return armed.has(counter) && hits[counter] === 0 ? 'reached' : 'differs';
    };
  });
}
