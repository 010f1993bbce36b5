/** The ways in which a link can be unusable, each with the sentence that says so. */

export type Fault = "cut short" | "altered" | "newer" | "too large";

export class LinkError extends Error {
  readonly fault: Fault;

  constructor(fault: Fault, message: string) {
    super(message);
    this.fault = fault;
  }
}

export function cutShort(): LinkError {
  return new LinkError("cut short", "This link is cut short: part of it is missing. Copy the whole link again.");
}

export function altered(): LinkError {
  return new LinkError("altered", "This link has been altered since it was made. Ask its sender for a new copy.");
}

export function newer(version: string): LinkError {
  const message = `This link is from a newer version of surefoot (link format ${version}). Open it on a newer playground.`;
  return new LinkError("newer", message);
}

export function overLimit(reason: string): LinkError {
  return new LinkError("too large", `This link is too large to open: ${reason}.`);
}

export function tooLargeToMake(): LinkError {
  const ways = "Share can save it as a file, or cut a level down to what lies near the recorded path.";
  return new LinkError("too large", `This scene is too large for a link. ${ways}`);
}
