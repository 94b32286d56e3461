// Reads parts of files from a web server.

/** Of whole files, from a server that ignores ranges. Past it, those that were read longest ago are dropped. */
const KEPT_BYTES = 256 << 20;

export interface Part {
  bytes: Uint8Array;
  fileSize: number;
}

export async function partOf(file: Blob, offset: number, size: number): Promise<Part> {
  return { bytes: new Uint8Array(await file.slice(offset, offset + size).arrayBuffer()), fileSize: file.size };
}

export class Http {
  readonly #init: RequestInit;
  /** By address, in the order in which they were last read. */
  readonly #wholeFiles = new Map<string, Blob>();
  /** By address, where the page may not read Content-Range. */
  readonly #sizes = new Map<string, number>();

  constructor(init: RequestInit) {
    // A browser's cache lets through only one request for an address at a time. The page's own requests go first.
    this.#init = { cache: "no-store", priority: "low", ...init };
  }

  async text(url: string): Promise<string> {
    return (await this.#fetch(url, {})).text();
  }

  async part(url: string, offset: number, size: number): Promise<Part> {
    let whole = this.#wholeFiles.get(url);
    if (!whole) {
      const headers = new Headers(this.#init.headers);
      headers.set("Range", `bytes=${offset}-${offset + size - 1}`);
      const response = await this.#fetch(url, { headers });
      if (response.status === 206)
        return { bytes: new Uint8Array(await response.arrayBuffer()), fileSize: await this.#sizeOf(url, response) };
      // The first byte is out of range only in an empty file.
      whole = response.status === 416 ? new Blob() : await response.blob();
    }
    this.#keep(url, whole);
    return partOf(whole, offset, size);
  }

  async #fetch(url: string, init: RequestInit): Promise<Response> {
    const response = await fetch(url, { ...this.#init, ...init });
    if (!response.ok && response.status !== 416) throw new Error(`HTTP ${response.status}`);
    return response;
  }

  async #sizeOf(url: string, part: Response): Promise<number> {
    const stated = /\/(\d+)$/.exec(part.headers.get("Content-Range") ?? "")?.[1];
    if (stated) return Number(stated);
    let size = this.#sizes.get(url);
    if (size === undefined) {
      size = Number((await this.#fetch(url, { method: "HEAD" })).headers.get("Content-Length") ?? NaN);
      if (!Number.isSafeInteger(size)) throw new Error("the server shows neither Content-Range nor Content-Length");
      this.#sizes.set(url, size);
    }
    return size;
  }

  #keep(url: string, file: Blob): void {
    this.#wholeFiles.delete(url);
    let bytes = [...this.#wholeFiles.values()].reduce((sum, { size }) => sum + size, 0);
    for (const [oldest, { size }] of this.#wholeFiles) {
      if (bytes <= KEPT_BYTES) break;
      this.#wholeFiles.delete(oldest);
      bytes -= size;
    }
    this.#wholeFiles.set(url, file);
  }
}
