/** Decodes a character's texture to the texels that the renderer takes. */

export interface Texels {
  /** RGBA, row after row. Empty where there is no texture. */
  bytes: Uint8Array;
  width: number;
}

/** The renderer's limit on each side. */
const MAX_SIDE = 1024;
const NONE: Texels = { bytes: new Uint8Array(), width: 0 };

/** An image that the browser cannot decode gives none: the surface then keeps its plain colour. */
export async function decodeTexture(image: Uint8Array<ArrayBuffer> | undefined): Promise<Texels> {
  const bitmap = image && (await createImageBitmap(new Blob([image])).catch(() => undefined));
  if (!bitmap) return NONE;
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.min(side, MAX_SIDE));
  const context = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d", {
    willReadFrequently: true,
  });
  context?.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  return context ? { bytes: new Uint8Array(context.getImageData(0, 0, width, height).data.buffer), width } : NONE;
}
