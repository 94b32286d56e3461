// Where the bytes of a file or a tile set come from.
import { GrassError, messageOf } from "./error.js";
import { Http, partOf, type Part } from "./http.js";

/**
 * - The address of a .grass file.
 * - That of a tile set's folder, with a slash at its end. The server must answer it with any text that names the files.
 * - The address of a set's folder, and the names of its files.
 * - A file that the user has dropped or picked, or all the files of a set.
 */
export type GrassSource = string | URL | { folder: string | URL; files: readonly string[] } | Blob | readonly File[];

/** @internal */
export interface Reader {
  name: string;
  /** Those of a set. */
  fileNames?: readonly string[];
  /** `fileName` is empty unless it is a set. */
  read(fileName: string, offset: number, size: number): Promise<Part>;
}

const TILE_NAMES = /\b(?:x-?\d+_z-?\d+|set-plants)\.grass\b/g;

/** Whether a file has the name of one in a tile set. */
export function isOfTileSet(fileName: string): boolean {
  return fileName.match(TILE_NAMES)?.[0] === fileName;
}

/** Without the query, which may hold a key. */
function nameOf(url: URL): string {
  return url.protocol.startsWith("http") ? url.origin + url.pathname.replace(/\/$/, "") : `(a ${url.protocol} address)`;
}

function urlOf(address: string | URL): URL {
  try {
    return new URL(address, globalThis.document?.baseURI ?? location.href);
  } catch {
    throw new GrassError("bad-argument", `${address}: this is not an address. Give that of a .grass file.`);
  }
}

function setReader(name: string, names: readonly string[], read: Reader["read"]): Reader {
  const fileNames = [...new Set(names.filter(isOfTileSet))];
  if (fileNames.length === 0)
    throw new GrassError(
      "unreadable",
      `${name}: no tile, such as x0_z0.grass, is named there. Give the files that bake --tile-size wrote.`,
    );
  return { name, fileNames, read };
}

async function listFolder(folder: URL, http: Http): Promise<string[]> {
  try {
    return (await http.text(folder.href)).match(TILE_NAMES) ?? [];
  } catch (error) {
    throw new GrassError(
      "unreadable",
      `${nameOf(folder)}: ${messageOf(error)}. Put an index.html that names the tiles there, or give { folder, files }.`,
    );
  }
}

function folderReader(folder: URL, files: readonly string[], http: Http): Reader {
  return setReader(nameOf(folder), files, (fileName, offset, size) => {
    const url = new URL(folder);
    url.pathname = url.pathname.replace(/\/?$/, `/${fileName}`);
    return http.part(url.href, offset, size);
  });
}

/** @internal */
export async function openSource(source: GrassSource, init: RequestInit): Promise<Reader> {
  if (source instanceof Blob) {
    const name = source instanceof File ? source.name : "(a blob)";
    return { name, read: (_, offset, size) => partOf(source, offset, size) };
  }
  const http = new Http(init);
  if (typeof source === "string" || source instanceof URL) {
    const url = urlOf(source);
    if (url.pathname.endsWith("/")) return folderReader(url, await listFolder(url, http), http);
    return { name: nameOf(url), read: (_, offset, size) => http.part(url.href, offset, size) };
  }
  if ("folder" in source) return folderReader(urlOf(source.folder), source.files, http);
  const files = new Map(Array.from(source, (file) => [file.name, file]));
  return setReader("(the tile set)", [...files.keys()], (fileName, offset, size) =>
    partOf(files.get(fileName) ?? new Blob(), offset, size),
  );
}
