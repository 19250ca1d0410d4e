// Building blocks that the schemas share.
import { Type, type TObject, type TProperties } from 'typebox';

export const Name = Type.String({ minLength: 1 });
export const Names = Type.Array(Name);
export const Seconds = Type.Number({ exclusiveMinimum: 0, maximum: 86_400 });

/** An object that takes no keys but the given ones. */
export function Closed<Properties extends TProperties>(
  properties: Properties,
): TObject<Properties> {
  return Type.Object(properties, { additionalProperties: false });
}
