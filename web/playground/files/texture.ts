/** Decodes a character's textures to the texels that the renderer takes. */

export interface Texels {
  /** RGBA, row after row, with colours that are not multiplied by alpha. Empty where there is no texture. */
  bytes: Uint8Array;
  width: number;
}

/** The renderer's limit on each side. */
const MAX_SIDE = 1024;
const NONE: Texels = { bytes: new Uint8Array(), width: 0 };
/** glTF takes an image's numbers as they are stored, whatever gamma or profile it names. */
const AS_STORED: ImageBitmapOptions = { premultiplyAlpha: "none", colorSpaceConversion: "none" };

/** A 2D canvas multiplies colours by alpha, and so loses them where that is 0. A WebGL texture keeps them. */
function texelsOf(gl: WebGL2RenderingContext, bitmap: ImageBitmap): Texels {
  const level = Math.max(Math.ceil(Math.log2(Math.max(bitmap.width, bitmap.height) / MAX_SIDE)), 0);
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.max(side >> level, 1));
  const bytes = new Uint8Array(4 * width * height);
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
  if (level > 0) gl.generateMipmap(gl.TEXTURE_2D);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, level);
  const isRead = gl.checkFramebufferStatus(gl.FRAMEBUFFER) === gl.FRAMEBUFFER_COMPLETE;
  if (isRead) gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  gl.deleteTexture(texture);
  return isRead ? { bytes, width } : NONE;
}

/** An image that the browser cannot decode gives none: the surface then keeps its plain colour. */
export async function decodeTextures(images: (Uint8Array<ArrayBuffer> | undefined)[]): Promise<Texels[]> {
  const gl = images.some(Boolean) ? document.createElement("canvas").getContext("webgl2") : null;
  gl?.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  const decoded: Texels[] = [];
  for (const image of images) {
    const bitmap = image && (await createImageBitmap(new Blob([image]), AS_STORED).catch(() => undefined));
    decoded.push(gl && bitmap ? texelsOf(gl, bitmap) : NONE);
    bitmap?.close();
  }
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return decoded;
}
