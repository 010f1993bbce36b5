/** Copies a text that is still being made. Safari takes a write only in the click itself, and none after an `await`. */

export interface PendingCopy {
  /** Whether the clipboard has taken it. */
  copied: Promise<boolean>;
  /** Without a text, the clipboard is left as it is. */
  provide(text: Promise<string | undefined>): void;
}

export function copyWhenReady(): PendingCopy {
  let provide: PendingCopy["provide"] = () => {};
  const blob = new Promise<string | undefined>((resolve) => {
    provide = resolve;
  }).then((text) => (text ? new Blob([text], { type: "text/plain" }) : Promise.reject(new Error("Nothing to copy."))));
  blob.catch(() => {});
  // A page without HTTPS has no clipboard, and a frame may be refused it. The dialog's button still copies.
  const write = async (): Promise<void> => navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  const copied = write().then(
    () => true,
    () => false,
  );
  return { copied, provide };
}
