// How C types lie in the memory of 32-bit WebAssembly.

export interface Layout<Value> {
  readonly size: number;
  readonly alignment: number;
  read(memory: DataView, at: number): Value;
  write(memory: DataView, at: number, value: Value): void;
}

export type ValueOf<L> = L extends Layout<infer Value> ? Value : never;

export interface Struct<Value> extends Layout<Value> {
  readonly offsets: Readonly<Record<string, number>>;
}

function scalar<Value>(size: number, read: Layout<Value>["read"], write: Layout<Value>["write"]): Layout<Value> {
  return { size, alignment: size, read, write };
}

export const bool = scalar<boolean>(
  1,
  (memory, at) => memory.getUint8(at) !== 0,
  (memory, at, value) => memory.setUint8(at, Number(value)),
);
/** Also a pointer or a size_t. Larger numbers saturate. */
export const u32 = scalar<number>(
  4,
  (memory, at) => memory.getUint32(at, true),
  (memory, at, value) => memory.setUint32(at, Math.min(value, 0xffffffff), true),
);
/** Exact up to 2^53. */
export const u64 = scalar<number>(
  8,
  (memory, at) => Number(memory.getBigUint64(at, true)),
  (memory, at, value) => memory.setBigUint64(at, BigInt(value), true),
);
export const f32 = scalar<number>(
  4,
  (memory, at) => memory.getFloat32(at, true),
  (memory, at, value) => memory.setFloat32(at, value, true),
);
export const f64 = scalar<number>(
  8,
  (memory, at) => memory.getFloat64(at, true),
  (memory, at, value) => memory.setFloat64(at, value, true),
);

export function array<Value>(item: Layout<Value>, length: number): Layout<Value[]> {
  return {
    size: item.size * length,
    alignment: item.alignment,
    read: (memory, at) => Array.from({ length }, (_, index) => item.read(memory, at + index * item.size)),
    write: (memory, at, values) =>
      values.slice(0, length).forEach((value, index) => item.write(memory, at + index * item.size, value)),
  };
}

export function struct<Value extends object>(members: { [Name in keyof Value]: Layout<Value[Name]> }): Struct<Value> {
  const roundUp = (bytes: number, step: number) => Math.ceil(bytes / step) * step;
  let end = 0;
  const placed = Object.entries<Layout<unknown>>(members).map(([name, layout]) => {
    const offset = roundUp(end, layout.alignment);
    end = offset + layout.size;
    return { name, layout, offset };
  });
  const alignment = Math.max(...placed.map(({ layout }) => layout.alignment));
  return {
    size: roundUp(end, alignment),
    alignment,
    offsets: Object.fromEntries(placed.map(({ name, offset }) => [name, offset])),
    read: (memory, at) =>
      Object.fromEntries(placed.map(({ name, layout, offset }) => [name, layout.read(memory, at + offset)])) as Value,
    write: (memory, at, value) =>
      placed.forEach(({ name, layout, offset }) => layout.write(memory, at + offset, value[name as keyof Value])),
  };
}
