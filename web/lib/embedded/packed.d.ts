/** A file, gzipped and in base64. `scripts/lib/embedded.mjs` makes these modules. */
declare module "*?packed" {
  const text: string;
  export default text;
}
