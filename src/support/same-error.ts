const VOLATILE = [
  // A labelled id, which may be letters alone: `request_id: "abc"`, `(trace id xyz)`.
  /(?:request|req|trace|span|correlation|activity|ray|error)[\s_-]?id\W{1,6}[\w.:/+=-]+/gi,
  /\b(?:req|gen|chatcmpl|msg|resp)[_-][\w-]{4,}/g,
  /\d{4}-\d\d-\d\d[T ][\d:.,]+Z?/g,
  // UUIDs, hashes and counters. A status code or a line number is shorter.
  /(?<![\w-])(?=[\w-]*\d)[\w-]{8,}|\b(?=[a-f]*\d)[\da-f]{6,}\b|\b[a-f]{12,}\b/gi,
  /\b\d+(?:\.\d+)? ?(?:ms|s|seconds?)\b/g,
]

/** An error's message without what changes from call to call, so that like errors compare equal. */
export function withoutIds(message: string): string {
  return VOLATILE.reduce((text, pattern) => text.replace(pattern, '*'), message)
}
