// Tells what a file is from its content, since its name is often wrong.

import { SurefootError } from "../error.ts";
import { toUtf8 } from "./text.ts";

export type Format = "glb" | "gltf" | "obj" | "zip";

const HEAD_BYTES = 1024;
const EXPORT = "Export it as glTF (.glb) or OBJ";
const FBX = `an FBX file. ${EXPORT}`;
const BLEND = "a Blender project (.blend). In Blender, choose File > Export > glTF 2.0";
const USD = `a USD file. ${EXPORT}`;
const STL = `an STL file. ${EXPORT}`;
const PACKED = "a compressed archive other than zip. Unpack it first";
const IMAGE = "an image, not a model";

/** What a failed download or checkout leaves under a file's name. */
const STAND_INS: [RegExp, string][] = [
  [
    /^version https:\/\/(git-lfs|hawser)\./,
    'a Git LFS pointer, not the file that it stands for. Run "git lfs pull", or download the raw file',
  ],
  [/^(\.\.\/)*(\.git)?\/annex\/objects\//, 'a git-annex pointer, not the file that it stands for. Run "git annex get"'],
  [
    /^\s*(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*)*<(!doctype html|html|head|body|title|meta|h1|script)\b/i,
    "an HTML page, such as an error or sign-in page saved in place of the file. Download it again",
  ],
  [
    /^\s*(<\?xml[^>]*>\s*)?(<Error>|[45]\d\d:? [A-Z][a-z]|Not Found\s*$)/,
    "a server's error message, saved in place of the file. Download it again",
  ],
];

const SIGNATURES: [RegExp, string][] = [
  [/^Kaydara FBX|^\s*; FBX |^FBXHeaderExtension:/m, FBX],
  [/^BLENDER/, BLEND],
  [/^\s*<[\s\S]*COLLADA/, `a COLLADA (.dae) file. ${EXPORT}`],
  [/^ply\s/, `a PLY file. ${EXPORT}`],
  [/^\s*solid\b[\s\S]*facet normal/, STL],
  [/^PXR-USDC|^#usda/, USD],
  [/^DRACO/, `a bare Draco (.drc) stream. ${EXPORT}`],
  [/^\x89PNG|^\xff\xd8\xff|^GIF8|^RIFF[\s\S]{4}WEBP|^\xabKTX/, IMAGE],
  [/^%PDF/, "a PDF document, not a model"],
  [/^Rar!|^7z\xbc\xaf/, PACKED],
];

/** For formats with no signature, or one that says only that they are compressed. */
const EXTENSIONS: [RegExp, string][] = [
  [/\.blend\d*$/, BLEND],
  [/\.fbx$/, FBX],
  [/\.usd[acz]?$/, USD],
  [/\.stl$/, STL],
  [/\.(3ds|max|ma|mb|c4d|skp|3mf|step|stp)$/, `a modelling program's own file. ${EXPORT}`],
  [/\.mtl$/, "a material library (.mtl). The geometry is in the .obj file that goes with it"],
  [/\.bin$/, "a glTF buffer (.bin). Open it together with its .gltf file"],
  [/\.(gz|tgz|tar|xz|bz2|zst)$/, PACKED],
];

function lookUp(table: [RegExp, string][], text: string): string | undefined {
  return table.find(([pattern]) => pattern.test(text))?.[1];
}

function headOf(bytes: Uint8Array): string {
  return String.fromCharCode(...toUtf8(bytes.subarray(0, HEAD_BYTES)));
}

/** What the bytes are, if they only stand in for the file that was wanted. */
export function describeStandIn(bytes: Uint8Array): string | undefined {
  return lookUp(STAND_INS, headOf(bytes));
}

/** The format to read the file as. Throws, naming what it is, when it is none of ours. */
export function identify(bytes: Uint8Array, name: string): Format {
  if (bytes.length === 0) throw new SurefootError("it is empty");
  const head = headOf(bytes);
  const lowerName = name.toLowerCase();
  if (head.startsWith("glTF")) return "glb";
  if (head.startsWith("PK") && head.charCodeAt(2) < 8 && !/\.(usdz|3mf)$/.test(lowerName)) {
    return "zip";
  }
  if (/^\s*\{/.test(head)) return "gltf";

  const known = lookUp(STAND_INS, head) ?? lookUp(SIGNATURES, head);
  if (known) throw new SurefootError(`it is ${known}`);
  if (/^\s*v\s+[-+.\d]/m.test(head)) return "obj";
  const named = lookUp(EXTENSIONS, lowerName);
  if (named) throw new SurefootError(`it is ${named}`);

  if (head.startsWith("\x28\xb5\x2f\xfd") || head.startsWith("\x1f\x8b")) {
    throw new SurefootError("it is compressed, as a .blend, .gz or .zst file is. Unpack or export it");
  }
  if (/\.gl(b|tf)$/.test(lowerName)) {
    throw new SurefootError("it is named as glTF, but starts with neither a glTF header nor JSON");
  }
  if (head.includes("\0")) {
    throw new SurefootError("it is a binary file of an unknown kind, neither glTF nor Wavefront OBJ");
  }
  return "obj";
}
