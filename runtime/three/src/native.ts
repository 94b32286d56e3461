// The WebAssembly: starting it, calling it, and its memory.
import type { Call } from "./c_api.js";
import { GrassError, messageOf, type GrassErrorCode } from "./error.js";
import { array, type Layout } from "./layout.js";

type Argument = number | bigint;
type Exports = Record<Call, (...parameters: Argument[]) => number> & {
  memory: WebAssembly.Memory;
  _initialize(): void;
};

/** By GrassbakeStatus, from 1. */
const CODES: GrassErrorCode[] = ["bad-argument", "unreadable", "invalid-file", "too-new", "out-of-memory"];
const WASI_NOT_SUPPORTED = 52;

let wasm: string | URL | BufferSource | undefined;
let compiled: Promise<WebAssembly.Module> | undefined;

/** Gives the address or the bytes of grassbake.wasm, if your bundler does not keep it beside this module. */
export function setWasm(source: string | URL | BufferSource): void {
  wasm = source;
  compiled = undefined;
}

async function compile(source = wasm ?? new URL("./grassbake.wasm", import.meta.url)): Promise<WebAssembly.Module> {
  const isAddress = typeof source === "string" || source instanceof URL;
  try {
    if (!isAddress) return await WebAssembly.compile(source);
    const response = await fetch(source);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    // Streaming is quicker and the browser keeps its code, but it insists on the type.
    return await (response.headers.get("Content-Type") === "application/wasm"
      ? WebAssembly.compileStreaming(response)
      : WebAssembly.compile(await response.arrayBuffer()));
  } catch (error) {
    compiled = undefined;
    throw new GrassError(
      "unreadable",
      `${isAddress ? source : "grassbake.wasm"}: ${messageOf(error)}. Serve the package's grassbake.wasm, and give ` +
        "setWasm() its address. It needs a browser with WebAssembly's SIMD and exceptions.",
    );
  }
}

/**
 * One instance, whose memory goes when nothing refers to it.
 * @internal
 */
export class Native {
  readonly #temporaries: number[] = [];

  private constructor(readonly exports: Exports) {}

  static async start(): Promise<Native> {
    const module = await (compiled ??= compile());
    // It has no files, clock or environment to ask the system for.
    const imports: WebAssembly.Imports = {};
    for (const { module: group, name } of WebAssembly.Module.imports(module))
      (imports[group] ??= {})[name] = () => (name.startsWith("environ") ? 0 : WASI_NOT_SUPPORTED);
    const exports = (await WebAssembly.instantiate(module, imports)).exports as unknown as Exports;
    exports._initialize();
    return new Native(exports);
  }

  /** Any call may grow the memory, which empties every view of it. */
  get buffer(): ArrayBuffer {
    return this.exports.memory.buffer;
  }

  /** Makes a call that returns a status. */
  call(name: Call, ...parameters: Argument[]): void {
    const status = this.exports[name](...parameters);
    if (status !== 0)
      throw new GrassError(CODES[status - 1] ?? "unreadable", this.readText(this.exports.grassbakeLastError()));
  }

  /** The same, for one whose last parameter points to its result. */
  ask<Value>(result: Layout<Value>, name: Call, ...parameters: Argument[]): Value {
    return this.scope(() => {
      const out = this.reserve(result.size);
      this.call(name, ...parameters, out);
      return this.read(result, out);
    });
  }

  /** Frees what `action` has reserved and put. */
  scope<Result>(action: () => Result): Result {
    const before = this.#temporaries.length;
    try {
      return action();
    } finally {
      for (const pointer of this.#temporaries.splice(before)) this.exports.free(pointer);
    }
  }

  reserve(bytes: number): number {
    const pointer = this.exports.malloc(Math.max(bytes, 1)) >>> 0;
    if (pointer === 0) throw new GrassError("out-of-memory", "there is not enough memory. Free some, and try again.");
    this.#temporaries.push(pointer);
    return pointer;
  }

  put<Value>(layout: Layout<Value>, value: Value): number {
    const pointer = this.reserve(layout.size);
    layout.write(new DataView(this.buffer), pointer, value);
    return pointer;
  }

  putAll<Value>(item: Layout<Value>, values: Value[]): number {
    return this.put(array(item, values.length), values);
  }

  putBytes(bytes: Uint8Array): number {
    const pointer = this.reserve(bytes.length);
    new Uint8Array(this.buffer).set(bytes, pointer);
    return pointer;
  }

  putText(text: string): number {
    return this.putBytes(new TextEncoder().encode(`${text}\0`));
  }

  read<Value>(layout: Layout<Value>, pointer: number): Value {
    return layout.read(new DataView(this.buffer), pointer);
  }

  readAll<Value>(item: Layout<Value>, pointer: number, count: number): Value[] {
    return this.read(array(item, count), pointer);
  }

  readText(pointer: number): string {
    const rest = new Uint8Array(this.buffer, pointer);
    return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
  }
}
