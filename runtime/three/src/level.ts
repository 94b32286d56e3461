// The C API's renderer, and the fetching of the bytes that it asks for.
import * as c from "./c_api.js";
import { GrassError, messageOf } from "./error.js";
import { bool, u32, u64, type ValueOf } from "./layout.js";
import { Native } from "./native.js";
import { openSource, type GrassSource, type Reader } from "./source.js";

export interface GrassOptions {
  /** For every request, such as headers or credentials. */
  fetch?: Omit<RequestInit, "signal">;
  /** Ranges within so many bytes of each other are fetched as one. More gives fewer requests, and more bytes. */
  gap?: number;
  /** How many requests may be under way. */
  requests?: number;
  /** The most bytes of roots that are decoded and uploaded at once. */
  uploadBytes?: number;
}

const DEFAULTS: Required<GrassOptions> = { fetch: {}, gap: 6144, requests: 32, uploadBytes: 1 << 20 };

/** @internal */
export class Level {
  readonly renderer: number;
  /** For the calls of stream_api.h. */
  readonly handle: number;
  /** Counts every request so far. */
  requestCount = 0;

  readonly #options: Required<GrassOptions>;
  readonly #closing = new AbortController();
  /** By the name that the C API knows each as. */
  readonly #readers = new Map<string, Reader>();
  readonly #names = new Map<bigint, string>();
  readonly #underWay = new Set<Promise<void>>();

  private constructor(
    readonly native: Native,
    options: GrassOptions,
  ) {
    const { gap, requests, uploadBytes } = (this.#options = { ...DEFAULTS, ...options });
    if (!(gap >= 0 && Number.isInteger(requests) && requests >= 1))
      throw new GrassError(
        "bad-argument",
        "the options are out of range. Give a gap of 0 or more, and 1 or more requests.",
      );
    const settings: ValueOf<typeof c.PortableOptions> = {
      stream: { poolBytes: 0, uploadBytes, chunks: 0, blades: 0 },
      cutBytes: 0,
      fetchedBytes: 0,
      testedBlades: 0,
      runJob: 0,
      user: 0,
      hasNoThreads: true,
    };
    this.renderer = native.scope(() =>
      native.ask(u32, "grassbakePortableCreate", native.put(c.PortableOptions, settings)),
    );
    this.handle = native.exports.grassbakePortableLevel(this.renderer);
  }

  static async create(options: GrassOptions): Promise<Level> {
    return new Level(await Native.start(), options);
  }

  /** Gives a new tile, or `tile` with its new file. If that fails, it keeps its old one. */
  async load(source: GrassSource, tile = 0n): Promise<bigint> {
    const reader = await openSource(source, { ...this.#options.fetch, signal: this.#closing.signal });
    let name = reader.name;
    for (let copy = 2; this.#readers.has(name); ++copy) name = `${reader.name} (${copy})`;
    this.#readers.set(name, reader);
    try {
      let loaded;
      while ((loaded = this.#tryLoading(name, reader, tile)) === undefined) {
        this.fetchWanted();
        await Promise.race(this.#underWay);
      }
      this.#forget(loaded);
      this.#names.set(loaded, name);
      return loaded;
    } catch (error) {
      this.#readers.delete(name);
      throw error;
    }
  }

  remove(tile: bigint): void {
    this.native.call("grassbakeRemoveTile", this.handle, tile);
    this.#forget(tile);
  }

  /** Starts as many requests as may be under way. Each starts the next as it ends. */
  fetchWanted(): void {
    const { native } = this;
    const room = this.#options.requests - this.#underWay.size;
    if (room === 0 || this.#closing.signal.aborted) return;
    const requests = native.scope(() => {
      const out = native.reserve(room * c.Request.size);
      const count = native.ask(u32, "grassbakePortableTakeRequests", this.renderer, this.#options.gap, out, room);
      return native.readAll(c.Request, out, count);
    });
    for (const request of requests) {
      const answer = this.#answer(request, native.readText(request.file)).then(() => {
        this.#underWay.delete(answer);
        this.fetchWanted();
      });
      this.#underWay.add(answer);
      ++this.requestCount;
    }
  }

  async fetchAllWanted(): Promise<void> {
    this.fetchWanted();
    while (this.#underWay.size > 0) await Promise.all(this.#underWay);
  }

  close(): void {
    this.#closing.abort();
  }

  #forget(tile: bigint): void {
    this.#readers.delete(this.#names.get(tile) ?? "");
    this.#names.delete(tile);
  }

  #tryLoading(name: string, { fileNames }: Reader, tile: bigint): bigint | undefined {
    this.#closing.signal.throwIfAborted();
    const { native, renderer } = this;
    return native.scope(() => {
      const [text, out] = [native.putText(name), native.put(u64, Number(tile))];
      const names = fileNames?.map((fileName) => native.putText(fileName));
      const isLoaded = names
        ? native.ask(bool, "grassbakePortableFetchSet", renderer, text, native.putAll(u32, names), names.length, out)
        : native.ask(bool, "grassbakePortableFetchTile", renderer, text, out);
      return isLoaded ? BigInt(native.read(u64, out)) : undefined;
    });
  }

  async #answer({ id, offset, size }: ValueOf<typeof c.Request>, path: string): Promise<void> {
    const { native, renderer } = this;
    const name = this.#readers.has(path) ? path : path.slice(0, path.lastIndexOf("/"));
    try {
      const reader = this.#readers.get(name);
      if (!reader) throw new Error("it has been closed");
      const { bytes, fileSize } = await reader.read(path.slice(name.length + 1), offset, size);
      native.scope(() =>
        native.call("grassbakePortableSupply", renderer, id, BigInt(fileSize), native.putBytes(bytes), bytes.length),
      );
    } catch (error) {
      native.scope(() => native.call("grassbakePortableFail", renderer, id, native.putText(messageOf(error))));
    }
  }
}
