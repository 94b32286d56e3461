async function filesIn(folder: FileSystemDirectoryEntry): Promise<File[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  // A folder is listed a batch at a time.
  for (let before = -1; entries.length > before;) {
    before = entries.length;
    entries.push(...(await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject))));
  }
  return Promise.all(
    entries
      .filter((entry) => entry.isFile && /\.(grass|glb)$/i.test(entry.name))
      .map((entry) => new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject))),
  );
}

/** With the .grass and .glb files that are directly in any dropped folder. */
export async function droppedFiles(drop: DataTransfer): Promise<File[]> {
  const lists = Array.from(drop.items, async (item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(entry as FileSystemDirectoryEntry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(lists)).flat();
}
