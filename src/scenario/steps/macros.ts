import { z } from 'zod';
import { suggest } from '../../core/errors.ts';
import { Entry } from '../../files/entry.ts';
import type { Expansion } from '../../files/expansion.ts';
import { literalSchema } from '../literal.ts';

export const macroSchema = <Steps extends z.ZodType>(steps: Steps) =>
  z.union([
    steps,
    z.strictObject({
      params: z.union([z.array(z.string()), z.record(z.string(), literalSchema.nullable())]).optional(),
      steps,
    }),
  ]);

const PLACEHOLDER = /\$\{(\w+)\}|\$([A-Za-z_]\w*)/g;
const LONE_PLACEHOLDER = new RegExp(`^(?:${PLACEHOLDER.source})$`);

/** Puts arguments in place of `$name` and `${name}`, in keys and in values. What holds none is shared, not copied. */
export function substitute(template: Entry, given: (name: string, at: Entry) => Entry, expansion: Expansion): Entry {
  const argument = (name: string, at: Entry) => {
    const value = given(name, at);
    expansion.add(value.extent, at.at);
    return value;
  };
  const inText = (text: string, at: Entry) =>
    text.replace(PLACEHOLDER, (_, braced, bare) => {
      const value = argument(braced ?? bare, at);
      if (value.isMap || value.isList)
        throw value.error(`"${braced ?? bare}" goes into a text, so it must be one value`);
      return String(value.content);
    });

  const fill = (entry: Entry): Entry => {
    if (entry.isList) {
      const items = entry.items.map(fill);
      return items.every((item, index) => item === entry.items[index]) ? entry : new Entry(items, entry.at);
    }
    if (entry.isMap) {
      const fields = new Map([...entry.fields].map(([key, value]) => [inText(key, value), fill(value)]));
      if (fields.size < entry.fields.size) throw entry.error('with these arguments, two keys here are the same');
      return [...fields].every(([key, value]) => value === entry.fields.get(key)) ? entry : new Entry(fields, entry.at);
    }
    if (typeof entry.content !== 'string' || !entry.content.includes('$')) return entry;
    const [whole, braced, bare] = LONE_PLACEHOLDER.exec(entry.content) ?? [];
    // On its own, a placeholder keeps the type and the position of its argument.
    return whole ? argument((braced ?? bare)!, entry) : new Entry(inText(entry.content, entry), entry.at);
  };
  return fill(template);
}

/** The steps of one call of a macro. */
export function expandMacro(call: Entry, args: Entry, macros: Entry, expansion: Expansion): Entry {
  const name = String(call.content);
  const macro = macros.get(name);
  if (!macro.exists) throw call.error(`unknown macro "${name}"; ${suggest(name, macros.fields.keys())}`);
  const params = macro.get('params');
  const declared = params.isList ? params.items.map(({ content }) => String(content)) : [...params.fields.keys()];

  const used = new Set(declared);
  const argument = (parameter: string, place: Entry) => {
    if (params.exists && !declared.includes(parameter)) {
      throw place.error(`the macro "${name}" has no parameter "${parameter}"; ${suggest(parameter, declared)}`);
    }
    used.add(parameter);
    const value = args.fields.get(parameter) ?? params.fields.get(parameter);
    if (value && value.content !== null) return value;
    throw call.error(`the macro "${name}" needs "${parameter}"; add with: { ${parameter}: ... }`);
  };
  const steps = substitute(macro.isList ? macro : macro.get('steps'), argument, expansion);
  for (const [parameter, value] of args.fields) {
    if (used.has(parameter)) continue;
    throw value.error(`the macro "${name}" has no parameter "${parameter}"; ${suggest(parameter, used)}`);
  }
  return steps;
}
