/** Bad input, or the use of something removed or freed. The message names the cause, and nothing was changed. */
export class SurefootError extends Error {
  override name = "SurefootError";
}
