/** Only Chromium has it, and there a page that is opened from the disk cannot read a folder in the other way. */
type WithHandle = DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemDirectoryHandle> };

const WANTED = /\.(grass|glb)$/i;

async function filesOfHandle(folder: FileSystemDirectoryHandle): Promise<File[]> {
  const files = [];
  for await (const handle of folder.values())
    if (handle.kind === "file" && WANTED.test(handle.name)) files.push(await handle.getFile());
  return files;
}

async function filesOfEntry(folder: FileSystemDirectoryEntry): Promise<File[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  // A folder is listed a batch at a time.
  for (let before = -1; entries.length > before;) {
    before = entries.length;
    entries.push(...(await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject))));
  }
  return Promise.all(
    entries
      .filter((entry) => entry.isFile && WANTED.test(entry.name))
      .map((entry) => new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject))),
  );
}

/** With the .grass and .glb files that are directly in any dropped folder. */
export async function droppedFiles(drop: DataTransfer): Promise<File[]> {
  const lists = Array.from(drop.items, async (item: WithHandle) => {
    const entry = item.webkitGetAsEntry();
    if (!entry?.isDirectory) return item.getAsFile() ?? [];
    return item.getAsFileSystemHandle?.().then(filesOfHandle) ?? filesOfEntry(entry as FileSystemDirectoryEntry);
  });
  return (await Promise.all(lists)).flat();
}
