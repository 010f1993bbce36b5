/** Files that are dropped on the playground or picked in a dialog, whole folders included. */

import { h } from "../ui/dom.ts";

/** A folder with more files than this was dropped by mistake, and reading it would take minutes. */
const MOST_FILES = 10_000;

async function collect(entry: FileSystemEntry, files: File[]): Promise<void> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    // A glTF names its companions by path, which a file from a dropped folder does not carry by itself.
    Object.defineProperty(file, "webkitRelativePath", { value: entry.fullPath.slice(1) });
    if (files.push(file) > MOST_FILES) throw new Error(`That folder holds more than ${MOST_FILES} files.`);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return;
    for (const child of batch) await collect(child, files);
  }
}

async function droppedFiles(transfer: DataTransfer): Promise<File[]> {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry());
  if (!entries.some((entry) => entry?.isDirectory)) return [...transfer.files];
  const files: File[] = [];
  for (const entry of entries) {
    if (entry) await collect(entry, files);
  }
  return files;
}

/** Calls `onDrop` for files dropped on `target`, and marks `frame` while they hover over it. */
export function listenForDrops(
  target: EventTarget,
  frame: HTMLElement,
  onDrop: (files: Promise<File[]>) => void,
  signal: AbortSignal,
): void {
  for (const type of ["dragover", "dragleave", "drop"]) {
    target.addEventListener(
      type,
      (event) => {
        const transfer = (event as DragEvent).dataTransfer;
        if (!transfer?.types.includes("Files")) return;
        event.preventDefault();
        frame.classList.toggle("dropping", type === "dragover");
        if (type === "drop") onDrop(droppedFiles(transfer));
      },
      { signal },
    );
  }
}

/** A hidden file input. Clicking it asks for files. */
export function filePicker(onPick: (files: File[]) => void): HTMLInputElement {
  const input = h("input", { type: "file", multiple: true, hidden: true });
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    // Picking the same file again, after editing it, must count as a change.
    input.value = "";
    if (files.length > 0) onPick(files);
  });
  return input;
}
