// A web server on this machine, for the files of the project that host.sh has laid out.
import { createReadStream, readdirSync, statSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { setTimeout } from "node:timers/promises";

export const PROJECT = process.env["PROJECT"] ?? "";

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".wasm": "application/wasm",
};

/** Its settings and its counts are for .grass files alone. */
export class Server {
  hasRanges = true;
  listsFolders = true;
  isDown = false;
  delayMilliseconds = 0;
  requests = 0;
  bytes = 0;

  readonly #server = createServer((request, response) => void this.#answer(request, response));

  static async start(): Promise<Server> {
    const server = new Server();
    await new Promise<void>((resolve) => server.#server.listen(0, "127.0.0.1", resolve));
    return server;
  }

  get origin(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  reset(): void {
    Object.assign(this, new Server());
  }

  close(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const path = join(PROJECT, new URL(request.url ?? "", this.origin).pathname);
    const file = statSync(path, { throwIfNoEntry: false });
    // As many servers do, it lets other origins read a range, but not the header that has the file's size.
    response.setHeader("Access-Control-Allow-Origin", "*");
    response.setHeader("Content-Type", TYPES[extname(path)] ?? "application/octet-stream");
    if (!file || (file.isDirectory() && !this.listsFolders)) return response.writeHead(404).end();
    if (file.isDirectory())
      return response.end(
        readdirSync(path)
          .map((name) => `<a href="${name}">${name}</a>`)
          .join(""),
      );

    const isGrass = extname(path) === ".grass";
    if (isGrass && this.isDown) return response.writeHead(503).end();
    if (isGrass && this.delayMilliseconds > 0) await setTimeout(this.delayMilliseconds);
    const range = this.hasRanges && /^bytes=(\d+)-(\d+)$/.exec(request.headers.range ?? "");
    const [start, end] = range ? [Number(range[1]), Math.min(Number(range[2]), file.size - 1)] : [0, file.size - 1];
    if (start > end) return response.writeHead(range ? 416 : 200).end();
    if (range) response.setHeader("Content-Range", `bytes ${start}-${end}/${file.size}`);
    response.writeHead(range ? 206 : 200, { "Content-Length": end + 1 - start });
    if (request.method === "HEAD") return response.end();
    if (isGrass) {
      this.requests += 1;
      this.bytes += end + 1 - start;
    }
    return createReadStream(path, { start, end }).pipe(response);
  }
}
